site_name: TextCls Lab
site_dir: build/site
use_directory_urls: false
strict: true
hooks: [docs/site.py]
exclude_docs: "*.py"
theme: {name: readthedocs, highlightjs: false}
markdown_extensions: [tables, fenced_code]
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
not_in_nav: source/
nav:
  - index.md
  - Tutorial: [tutorial.md, tutorial.zh.md, README.zh.md]
  - How to: [students.md, lessons.md, labelling.md, data.md, hub.md, prompting.md, checks.md, own-model.md, hosting.md]
  - Explanations: [models.md, transformers.md, distillation.md, explanations.md, studies.md, architecture.md]
  - Reference:
      [glossary.md, pages.md, reference.md, python.md, commands.md, options.md, formats.md, performance.md, CHANGELOG.md]
