"""One module for each part of the site. Each has a `blueprint`, which the app registers."""
