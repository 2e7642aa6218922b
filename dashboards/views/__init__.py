"""One module per page, each with a `render` that takes the run's `Snapshot`. `app.PAGES` lists them."""
