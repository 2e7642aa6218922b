def test_every_view_of_the_tumors(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Tumors")
    dashboard.shows("Simulated data", "Poorly covered")
    dashboard.has_row("Methods", "VAF alone")
    for view, text in [("TMB", "Naive less matched"), ("Samples", "Alleles in the VCF"), ("Calls", "VAF")]:
        dashboard.page.get_by_role("tab", name=view).click()
        dashboard.shows(text)
    assert b"probability" in dashboard.download("calls", "CSV")
