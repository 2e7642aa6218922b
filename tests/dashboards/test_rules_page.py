def test_rules_their_genes_and_the_sweep(dashboard, demo_workspace):
    dashboard.open(demo_workspace, "Rules")
    dashboard.shows("Rules for sample class", "Expects EGFR", "The chosen genes by class", "tumor (n = 50)")
    assert b"n_supporting" in dashboard.download("rules", "CSV")
    dashboard.page.get_by_role("tab", name="Prior and validation").click()
    dashboard.shows("Models that hold a prior gene", "Models that hold each gene", "Simulated data")
    dashboard.has_row("Classifiers", "Random forest")
