"""The workbench: a static site that runs this package in the browser.

`build` makes the site. The other modules run inside it, where `engine` answers the page's requests.
"""
