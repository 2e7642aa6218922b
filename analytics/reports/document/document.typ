#let content = json("content.json")

#set document(title: content.title)
#set page(paper: "a4", margin: content.margin * 1pt, numbering: "1")
// The last of these fonts comes with Typst.
#set text(font: ("Arial", "Liberation Sans", "Libertinus Serif"), size: 10pt)
#show heading: set block(above: 1.6em, below: 0.9em)
#show raw: set text(size: 7.5pt)

#let ruled(part) = {
  block(sticky: true, above: 1.6em, below: 0.7em, text(size: 9pt, weight: "bold", part.caption))
  set text(size: part.font_size * 1pt)
  // Lets a word that is wider than any column break, where it would run into the next.
  show regex("\S{40,}"): word => word.text.clusters().join(sym.zws)
  table(
    columns: part.widths.map(width => width * 1pt),
    inset: (x: content.padding * 1pt, y: 3.2pt),
    stroke: none,
    table.header(
      table.hline(stroke: 0.8pt),
      ..part.rows.first().map(name => table.cell(align: bottom, strong(name))),
      table.hline(stroke: 0.4pt),
    ),
    ..part.rows.slice(1).flatten().map(cell => table.cell(breakable: false, cell)),
    table.hline(stroke: 0.8pt),
  )
}

#let shown(part) = {
  if part.kind == "heading" {
    heading(level: part.level - 1, part.text)
  } else if part.kind == "paragraph" {
    par(part.text)
  } else if part.kind == "note" {
    block(above: 0.8em, text(size: 8pt, part.text))
  } else if part.kind == "warning" {
    set text(size: 9pt)
    block(width: 100%, inset: 6pt, spacing: 0.7em, sticky: true, fill: rgb("#fcf3e0"), part.text)
  } else if part.kind == "code" {
    raw(part.text, block: true)
  } else if part.kind == "items" {
    list(..part.texts)
  } else if part.kind == "figure" {
    block(breakable: false, above: 1.4em, {
      image(part.file, width: part.width * 1pt)
      text(size: 9pt, part.caption)
    })
  } else {
    for each in part.blocks { ruled(each) }
  }
}

#for (number, run) in content.runs.enumerate() {
  set page(flipped: run.is_sideways)
  if number == 0 { block(below: 1.4em, text(size: 18pt, weight: "bold", content.title)) }
  for part in run.parts { shown(part) }
}
