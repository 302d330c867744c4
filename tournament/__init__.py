"""The Truecast site: a Django project and the `truecast` command."""
