apiVersion: pagebinder.dev/v1alpha1
kind: PdfConversion
metadata:
  name: annual-report
spec:
  source:
    configMapRef: {name: annual-report}
  toc: {depth: 2}
  page: {size: A4}
  header:
    html: >-
      <div style="padding-bottom: 5px; border-bottom: 1px solid #ccd2d9">
      <span style="float: right; line-height: 24px">{chapter}</span>
      <img src="logo.svg" height="24" alt=""> <b>{title}</b></div>
  pageNumbers: true
  failOn: [All]
  parts:
    - {url: cover.html, numbering: {style: None}, header: {}}
    - {toc: true, numbering: {style: LowerRoman, start: 1}}
    - {url: preface.md}
    - {url: review.md, startOn: Right, numbering: {style: Decimal, start: 1}}
    - {url: chart.html}
    - {url: audit.pdf, title: Auditor's report}
    - {url: appendix.md, page: {orientation: Landscape}}
  output:
    s3: {path: annual-report.pdf}
