"""A loopback stand-in for the GDC's API, and the parts of a tiny project."""

import gzip
import hashlib
import io
import json
import tarfile

from tests.orchestration.landed import tsv
from tests.support.server import Reply


def maf(aliquot, *genes, aliquot_id="none"):
    rows = [f"{gene} | Missense_Mutation | {aliquot}" for gene in genes]
    header = "Hugo_Symbol | Variant_Classification | Tumor_Sample_Barcode"
    return gzip.compress(tsv(f"#tumor.aliquot {aliquot_id}", header, *rows).encode(), mtime=0)


def case(number, **parts):
    return {"case_id": f"c{number}", "submitter_id": f"TCGA-AA-{number:04d}", **parts}


def aliquot(number, rest="01A-11D-A001-08"):
    return f"TCGA-AA-{number:04d}-{rest}"


class Gdc:
    def __init__(self, server):
        self.server, self.cases, self.files, self.controlled = server, [], {}, set()
        server.serve("/status", Reply.json({"status": "OK", "data_release": "Data Release 44.0"}))
        server.serve("/cases", lambda body: self._page(body, self.cases))
        server.serve("/files", lambda body: self._page(body, [hit for hit, _ in self.files.values()]))
        server.serve("/data", self.batch)

    def add(self, file_id, content, *barcodes, name="masked.maf.gz", data_type="Masked Somatic Mutation"):
        hit = {
            "file_id": file_id,
            "file_name": f"{file_id}.{name}",
            "md5sum": hashlib.md5(content).hexdigest(),
            "file_size": len(content),
            "access": "open",
            "data_type": data_type,
            "associated_entities": [
                {"entity_submitter_id": code, "entity_id": code[5:]} for code in barcodes
            ],
        }
        self.files[file_id] = hit, content
        self.server.serve(
            f"/data/{file_id}", lambda _: Reply(status=403) if file_id in self.controlled else Reply(content)
        )

    def batch(self, body):
        ids = json.loads(body)["ids"]
        if self.controlled & set(ids):
            return Reply(status=403)
        members = {f"{i}/{self.files[i][0]['file_name']}": self.files[i][1] for i in ids}
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz") as tar:
            for name, content in {"MANIFEST.txt": b"id\tfilename\n", **members}.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
        return Reply(archive.getvalue())

    def fetched(self):
        """The IDs that were asked for since the last call."""
        asked = [request for request in self.server.requests if request.path.startswith("/data")]
        self.server.requests.clear()
        return [json.loads(request.body)["ids"] if request.body else request.path[6:] for request in asked]

    def _page(self, body, hits):
        query = json.loads(body)
        start, size = query.get("from", 0), query.get("size", 10)
        ordered = sorted(hits, key=lambda hit: hit[query["sort"].removesuffix(":asc")])
        page = {"hits": ordered[start : start + size], "pagination": {"total": len(hits)}}
        return Reply.json({"data": page, "warnings": {}})
