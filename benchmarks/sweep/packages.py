"""The Debian 12 packages whose pages are swept."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Package:
    name: str
    generator: str
    # A regular expression that the path of each page must contain.
    within: str = ""
    # How many pages of each length to pick, as far as the package has them.
    short: int = 2
    long: int = 0
    # A manual in one file is taken whatever its length, where no other package has its generator.
    is_one_page: bool = False


PACKAGES = (
    Package("python-requests-doc", "Sphinx, Alabaster", long=1),
    Package("python-cattrs-doc", "Sphinx, Alabaster"),
    Package("python-attr-doc", "Sphinx, Read the Docs", long=1),
    Package("python-wrapt-doc", "Sphinx, Read the Docs"),
    Package("mypy-doc", "Sphinx, Furo", long=1),
    Package("python-structlog-doc", "Sphinx, Furo"),
    Package("groonga-doc", "Sphinx, PyData", "/ja/", long=1),
    Package("python-pyxdg-doc", "Sphinx, classic"),
    Package("debian-policy", "Sphinx, other themes", "/policy.html/", long=1),
    Package("developers-reference-ja", "Sphinx, other themes"),
    Package("python-flask-restful-doc", "Sphinx, other themes"),
    Package("libfmt-doc", "Sphinx, other themes"),
    Package("mkdocs-doc", "MkDocs", long=1),
    Package("python-uvicorn-doc", "MkDocs"),
    Package("python-markdown-doc", "MkDocs, Nature", long=1),
    Package("python-typer-doc", "MkDocs, Read the Docs"),
    Package("mkdocs-literate-nav-doc", "MkDocs, Material"),
    Package("libevdev-doc", "Doxygen", long=1),
    Package("rapidjson-doc", "Doxygen"),
    Package("wcslib-doc", "Doxygen", long=1),
    Package("libkxml2-java-doc", "Javadoc"),
    Package("libjlha-java-doc-ja", "Javadoc"),
    Package("cargo-doc", "rustdoc", "/doc/cargo/doc/(?!src/)", short=3),
    Package("cargo-web-doc", "mdBook", "/book/", short=3, long=1),
    Package("m4-doc", "Texinfo"),
    Package("libfftw3-doc", "Texinfo"),
    Package("zsh-doc", "Texinfo", long=1),
    Package("bisonc++-doc", "texi2html", "/bison-docs/", long=1),
    Package("debian-faq-ko", "DocBook XSL"),
    Package("debian-faq-zh-cn", "DocBook XSL"),
    Package("maint-guide-ru", "DocBook XSL", long=1),
    Package("aptitude-doc-ja", "DocBook XSL"),
    Package("debian-handbook", "Publican", "/(ar-MA|fa-IR)/", short=4, long=1),
    Package("git-doc", "AsciiDoc", long=1),
    Package("weechat-doc", "Asciidoctor", long=1),
    Package("rear-doc", "Asciidoctor", short=1),
    Package("libgraphene-doc", "gtk-doc", long=1),
    Package("libnotify-doc", "gtk-doc"),
    Package("libportal-doc", "gi-docgen"),
    Package("libshumate-doc", "gi-docgen"),
    Package("libghc-tagged-doc", "Haddock", short=3),
    Package("rt4-doc-html", "Pod::Simple", long=1),
    Package("libapache2-mod-perl2-doc", "DocSet", long=1),
    Package("gnuplot-doc", "LaTeX2HTML", short=3),
    Package("menhir-doc", "HeVeA", is_one_page=True),
    Package("secilc-doc", "pandoc", is_one_page=True),
    Package("docutils-doc", "Docutils", long=1),
    Package("asciidoctor-doc", "RDoc"),
    Package("ruby-mocha-doc", "YARD"),
    Package("yard-doc", "YARD", long=1),
    Package("libzarith-ocaml-doc", "ocamldoc"),
    Package("libcalendar-ocaml-doc", "odoc"),
    Package("erlang-proper-doc", "EDoc"),
    Package("nodejs-doc", "Node.js doctool", long=1),
    Package("apache2-doc", "Apache's XSLT", "/(en|ja|ko|tr)/", long=1),
    Package("exim4-doc-html", "Exim's XSLT", long=1),
    Package("libjs-bootstrap5-doc", "Hugo", short=3),
    Package("libjs-spectre-docs", "Pug"),
    Package("sqlite3-doc", "SQLite's scripts", long=1),
    Package("postfix-doc", "hand-written", long=1),
    Package("lua-sql-doc", "hand-written"),
    Package("slurm-wlm-doc", "hand-written", long=1),
    Package("raster3d-doc", "hand-written"),
)

# What the symbolic links in those packages point to.
LINKED = (
    "fonts-font-awesome",
    "fonts-glyphicons-halflings",
    "fonts-lato",
    "fonts-mathjax",
    "fonts-open-sans",
    "libjs-bootstrap",
    "libjs-bootstrap4",
    "libjs-bootstrap5",
    "libjs-highlight.js",
    "libjs-jquery",
    "libjs-jquery-ui",
    "libjs-lunr",
    "libjs-mathjax",
    "libjs-modernizr",
    "libjs-sphinxdoc",
    "libjs-underscore",
    "mkdocs",
    "mkdocs-nature",
    "python3-pydata-sphinx-theme",
    "sphinx-common",
    "sphinx-rtd-theme-common",
)
