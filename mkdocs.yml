site_name: mazeway
site_description: Find the way through any maze or grid, exactly and fast.
site_dir: build/site
use_directory_urls: false
docs_dir: build/pages  # docs/make_site.py gathers them

nav:
  - Home: index.md
  - Open the playground: play/index.html
  - Start from your job:
      - students.md
      - games.md
      - robots.md
      - gis.md
      - puzzles.md
      - data-sets.md
      - other-libraries.md
  - Going further:
      - algorithms.md
      - true-distances.md
      - Watching searches: watching.md
      - playground.md
      - Many queries: many-queries.md
      - large-mazes.md
  - Reference:
      - command.md
      - library.md
      - api.md
      - grids.md
      - formats.md
      - typed-mazes.md
      - pictures.md
      - rasters.md
      - limits.md
  - The project:
      - benchmarks.md
      - architecture.md
      - training.md
      - changelog.md

theme:
  font: false  # the theme's own would come from another host
  features: [navigation.sections, navigation.footer, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
extra_css: [site.css]
extra:
  generator: false

markdown_extensions:
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/make_site.py]
            heading_level: 3
            merge_init_into_class: true
            show_root_heading: true
            show_source: false
            show_bases: false
            separate_signature: true
            inherited_members: true
            docstring_section_style: list
            docstring_options:
              warnings: false  # one entry may describe several arguments
            filters: ["!^_", "!^worded$"]
