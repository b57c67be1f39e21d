# Generated from the models by `python -m pagebinder_operator.crd`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pdfconversions.pagebinder.dev
spec:
  group: pagebinder.dev
  scope: Namespaced
  names:
    kind: PdfConversion
    plural: pdfconversions
    singular: pdfconversion
    shortNames:
    - pdf
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Done
      type: integer
      jsonPath: .status.chunks.done
    - name: Chunks
      type: integer
      jsonPath: .status.chunks.total
    - name: Pages
      type: integer
      jsonPath: .status.result.pages
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Turns an HTML document, or a book of parts, into one PDF in an object store.
        type: object
        required:
        - spec
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to convert, and how.
            type: object
            properties:
              source:
                description: 'The document: exactly one of `html`, `url`, `configMapRef` and `s3`.'
                type: object
                properties:
                  html:
                    description: The document itself.
                    type: string
                  url:
                    description: An http or https address to fetch it from.
                    type: string
                    maxLength: 8192
                  configMapRef:
                    description: A ConfigMap that holds it.
                    type: object
                    properties:
                      name:
                        description: The name of an object in the same namespace.
                        type: string
                        minLength: 1
                        maxLength: 253
                      key:
                        description: 'The key that holds the document. The other keys are its assets. Default: index.html.'
                        type: string
                        minLength: 1
                        maxLength: 253
                    required:
                    - name
                  s3:
                    description: 'An object that holds it: HTML, or a zip with its assets.'
                    type: object
                    properties:
                      path:
                        description: A key below `<namespace>/` in the operator's bucket.
                        type: string
                        minLength: 1
                        maxLength: 700
                      endpoint:
                        description: The URL of another S3 store, with no path.
                        type: string
                        pattern: ^https?://[^/?#@\s]+/?$
                        maxLength: 300
                      bucket:
                        description: The bucket in that store.
                        type: string
                        pattern: ^[a-z0-9][a-z0-9.-]+[a-z0-9]$
                        maxLength: 63
                      region:
                        description: 'The bucket''s region. Default: us-east-1.'
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
                        maxLength: 63
                      key:
                        description: The object's key in that bucket.
                        type: string
                        minLength: 1
                        maxLength: 1024
                      secretRef:
                        description: A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for that store.
                        type: object
                        properties:
                          name:
                            description: The name of an object in the same namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                        required:
                        - name
                    x-kubernetes-validations:
                    - rule: '[has(self.endpoint), has(self.bucket), has(self.key), has(self.secretRef)].all(x, x
                        != has(self.path)) && !(has(self.path) && has(self.region))'
                      message: set either path alone, or endpoint, bucket, key and secretRef
                    - rule: '!has(self.path) || self.path.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: path must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                    - rule: '!has(self.key) || self.key.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: key must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                  upload:
                    description: A document that `kubectl pdf convert` or the HTTP API hands to the operator. They
                      set this.
                    type: object
                    properties:
                      name:
                        description: What messages call it.
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                        maxLength: 100
                      bytes:
                        description: Its size.
                        type: integer
                        minimum: 0
                      sha256:
                        description: Its checksum.
                        type: string
                        pattern: ^[0-9a-f]{64}$
                      private:
                        description: 'It is a zip of files from a user''s folder: a script that reads one of them
                          loses its network.'
                        type: boolean
                    required:
                    - name
                    - bytes
                    - sha256
                  entry:
                    description: The document's path inside a zip.
                    type: string
                    maxLength: 1024
                  baseUrl:
                    description: The address that relative links and assets start from.
                    type: string
                    maxLength: 8192
                  encoding:
                    description: Overrides the encoding that the document and its server declare.
                    type: string
                    maxLength: 40
                  headersSecretRef:
                    description: A Secret whose keys are headers, sent to the source's origin alone.
                    type: object
                    properties:
                      name:
                        description: The name of an object in the same namespace.
                        type: string
                        minLength: 1
                        maxLength: 253
                    required:
                    - name
                  expectSelector:
                    description: Fail unless the document has an element that matches this CSS selector.
                    type: string
                    maxLength: 1024
                x-kubernetes-validations:
                - rule: '[has(self.html), has(self.url), has(self.configMapRef), has(self.s3), has(self.upload)].exists_one(x,
                    x)'
                  message: set exactly one of html, url, configMapRef and s3
                - rule: '!has(self.url) || self.url.matches(''^(?i)https?://'')'
                  message: url must start with http:// or https://
                - rule: '!has(self.s3) || !((has(self.s3.path) && self.s3.path.endsWith(''/'')) || (has(self.s3.key)
                    && self.s3.key.endsWith(''/'')))'
                  message: 's3 must name a file: only the output of each.deliver Files ends in a slash'
              parts:
                description: Makes a book of several documents, in this order.
                type: array
                maxItems: 500
                items:
                  description: 'HTML, Markdown, a PDF or the contents. With neither `url` nor `toc`: the source''s
                    own document.'
                  type: object
                  properties:
                    url:
                      description: Its address, which may be relative to the source.
                      type: string
                      minLength: 1
                      maxLength: 8192
                    toc:
                      description: The table of contents goes here.
                      type: boolean
                    title:
                      description: Its line in the contents and the outline. Its own headings go below that.
                      type: string
                      pattern: \S
                      maxLength: 200
                    select:
                      description: Print only what matches this CSS selector, with the page's styles.
                      type: string
                      minLength: 1
                      maxLength: 1024
                    follow:
                      description: Also print the pages of the same site that links matching this CSS selector lead
                        to.
                      type: string
                      minLength: 1
                      maxLength: 1024
                    startOn:
                      description: 'The side of its first page. A blank page is added where that takes one. Default:
                        Any.'
                      type: string
                      enum:
                      - Any
                      - Right
                      - Left
                    numbering:
                      description: What a part leaves unset runs on from the part before.
                      type: object
                      properties:
                        style:
                          description: How numbers are written. None prints no number, and holds for this part alone.
                          type: string
                          enum:
                          - Decimal
                          - LowerRoman
                          - UpperRoman
                          - LowerAlpha
                          - UpperAlpha
                          - None
                        start:
                          description: The number of the part's first page.
                          type: integer
                          minimum: 0
                          maximum: 1000000
                    engine:
                      description: In place of `spec.engine`.
                      type: string
                      enum:
                      - Auto
                      - WeasyPrint
                      - Chromium
                    css:
                      description: In place of `spec.css`.
                      type: string
                    page:
                      description: The fields of `spec.page` that differ for this part.
                      type: object
                      properties:
                        size:
                          description: A3 to A6, B4, B5, Letter, Legal, Ledger, or a width and a height such as
                            `150mm 200mm`.
                          type: string
                          pattern: ^([Aa][3-6]|[Bb][45]|[Ll]etter|[Ll]egal|[Ll]edger|(0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))
                            (0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px)))$
                          maxLength: 40
                        orientation:
                          description: Which way the page is turned.
                          type: string
                          enum:
                          - Portrait
                          - Landscape
                        margin:
                          description: One to four lengths, such as `20mm` or `1in 15mm`.
                          type: string
                          pattern: ^(0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))( (0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))){0,3}$
                          maxLength: 80
                        overflow:
                          description: Fit grows, wraps or scales down what would be cut off. Clip leaves that to
                            the engine.
                          type: string
                          enum:
                          - Fit
                          - Clip
                    header:
                      description: In place of `spec.header`. {} leaves the header off.
                      type: object
                      properties:
                        left:
                          description: The text on the left.
                          type: string
                          maxLength: 500
                        center:
                          description: The text in the middle.
                          type: string
                          maxLength: 500
                        right:
                          description: The text on the right.
                          type: string
                          maxLength: 500
                        html:
                          description: HTML with its own styles and images, in place of left, center and right.
                          type: string
                          maxLength: 100000
                        skipFirstPage:
                          description: Leave it off the first page.
                          type: boolean
                      x-kubernetes-validations:
                      - rule: '!has(self.html) || !(has(self.left) || has(self.center) || has(self.right))'
                        message: 'html takes the place of left, center and right: drop those'
                    footer:
                      description: In place of `spec.footer`. {} leaves the footer off, with the page number.
                      type: object
                      properties:
                        left:
                          description: The text on the left.
                          type: string
                          maxLength: 500
                        center:
                          description: The text in the middle.
                          type: string
                          maxLength: 500
                        right:
                          description: The text on the right.
                          type: string
                          maxLength: 500
                        html:
                          description: HTML with its own styles and images, in place of left, center and right.
                          type: string
                          maxLength: 100000
                        skipFirstPage:
                          description: Leave it off the first page.
                          type: boolean
                      x-kubernetes-validations:
                      - rule: '!has(self.html) || !(has(self.left) || has(self.center) || has(self.right))'
                        message: 'html takes the place of left, center and right: drop those'
                  x-kubernetes-validations:
                  - rule: '!has(self.toc) || !self.toc || !(has(self.url) || has(self.select) || has(self.follow))'
                    message: a part with toc takes no url, select or follow
              data:
                description: Makes the source and its parts Jinja templates. Set exactly one of `values`, `url`
                  and `s3`.
                type: object
                properties:
                  values:
                    description: The data itself. Whoever may read the resource can read it.
                    x-kubernetes-preserve-unknown-fields: true
                  url:
                    description: Its address, which may be relative to the source.
                    type: string
                    minLength: 1
                    maxLength: 8192
                  s3:
                    description: An object that holds it.
                    type: object
                    properties:
                      path:
                        description: A key below `<namespace>/` in the operator's bucket.
                        type: string
                        minLength: 1
                        maxLength: 700
                      endpoint:
                        description: The URL of another S3 store, with no path.
                        type: string
                        pattern: ^https?://[^/?#@\s]+/?$
                        maxLength: 300
                      bucket:
                        description: The bucket in that store.
                        type: string
                        pattern: ^[a-z0-9][a-z0-9.-]+[a-z0-9]$
                        maxLength: 63
                      region:
                        description: 'The bucket''s region. Default: us-east-1.'
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
                        maxLength: 63
                      key:
                        description: The object's key in that bucket.
                        type: string
                        minLength: 1
                        maxLength: 1024
                      secretRef:
                        description: A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for that store.
                        type: object
                        properties:
                          name:
                            description: The name of an object in the same namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                        required:
                        - name
                    x-kubernetes-validations:
                    - rule: '[has(self.endpoint), has(self.bucket), has(self.key), has(self.secretRef)].all(x, x
                        != has(self.path)) && !(has(self.path) && has(self.region))'
                      message: set either path alone, or endpoint, bucket, key and secretRef
                    - rule: '!has(self.path) || self.path.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: path must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                    - rule: '!has(self.key) || self.key.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: key must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                  format:
                    description: 'Default: by its name or media type.'
                    type: string
                    enum:
                    - JSON
                    - JSONLines
                    - YAML
                    - CSV
                  encoding:
                    description: For a file that is neither UTF-8 nor marked as UTF-16, such as windows-1252.
                    type: string
                    maxLength: 40
                  delimiter:
                    description: 'What stands between the cells of a CSV. Default: the one that its first rows agree
                      on.'
                    type: string
                    minLength: 1
                    maxLength: 1
                  headersSecretRef:
                    description: A Secret whose keys are headers, sent to the origin of `url` alone.
                    type: object
                    properties:
                      name:
                        description: The name of an object in the same namespace.
                        type: string
                        minLength: 1
                        maxLength: 253
                    required:
                    - name
                x-kubernetes-validations:
                - rule: '!(has(self.url) && has(self.s3))'
                  message: set exactly one of values, url and s3
                - rule: '!has(self.s3) || !((has(self.s3.path) && self.s3.path.endsWith(''/'')) || (has(self.s3.key)
                    && self.s3.key.endsWith(''/'')))'
                  message: 's3 must name a file: only the output of each.deliver Files ends in a slash'
              each:
                description: Makes one PDF for each record of the data.
                type: object
                properties:
                  of:
                    description: 'The list inside the data, such as accounts or report.accounts. Default: the data
                      itself.'
                    type: string
                    minLength: 1
                    maxLength: 200
                  groupBy:
                    description: Rows that agree in this field are one record.
                    type: string
                    minLength: 1
                    maxLength: 200
                  fileName:
                    description: 'A template for the name of a record''s file. Default: the record''s number.'
                    type: string
                    minLength: 1
                    maxLength: 1000
                  password:
                    description: A template for the password of a record's file.
                    type: string
                    minLength: 1
                    maxLength: 1000
                  deliver:
                    description: 'Files with an index, one zip, or one PDF in which each record numbers its own
                      pages. Default: Files.'
                    type: string
                    enum:
                    - Files
                    - Zip
                    - OnePdf
                  startOn:
                    description: 'For OnePdf: the side of each record''s first page. Default: Any.'
                    type: string
                    enum:
                    - Any
                    - Right
                    - Left
                x-kubernetes-validations:
                - rule: '!(has(self.password) && has(self.deliver) && self.deliver == ''OnePdf'')'
                  message: OnePdf is one file, so it cannot have a password for each record
              revision:
                description: Free text. Change it to convert again.
                type: string
                maxLength: 253
              engine:
                description: 'Auto is WeasyPrint for a document that it draws rightly, and Chromium for any other.
                  Default: Auto.'
                type: string
                enum:
                - Auto
                - WeasyPrint
                - Chromium
              css:
                description: A stylesheet applied after the document's own.
                type: string
              page:
                description: 'A field set here wins over the document''s own `@page`. With neither: A4 with 20 mm
                  margins.'
                type: object
                properties:
                  size:
                    description: A3 to A6, B4, B5, Letter, Legal, Ledger, or a width and a height such as `150mm
                      200mm`.
                    type: string
                    pattern: ^([Aa][3-6]|[Bb][45]|[Ll]etter|[Ll]egal|[Ll]edger|(0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))
                      (0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px)))$
                    maxLength: 40
                  orientation:
                    description: Which way the page is turned.
                    type: string
                    enum:
                    - Portrait
                    - Landscape
                  margin:
                    description: One to four lengths, such as `20mm` or `1in 15mm`.
                    type: string
                    pattern: ^(0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))( (0|[0-9]*\.?[0-9]+(mm|cm|in|pt|pc|px))){0,3}$
                    maxLength: 80
                  overflow:
                    description: 'Fit grows, wraps or scales down what would be cut off. Clip leaves that to the
                      engine. Default: Fit.'
                    type: string
                    enum:
                    - Fit
                    - Clip
              pageNumbers:
                description: Makes "{page} / {pages}" the default of `footer.center`.
                type: boolean
              header:
                description: Plain text or HTML, in which {page}, {pages}, {title}, {chapter} and {date} are filled
                  in.
                type: object
                properties:
                  left:
                    description: The text on the left.
                    type: string
                    maxLength: 500
                  center:
                    description: The text in the middle.
                    type: string
                    maxLength: 500
                  right:
                    description: The text on the right.
                    type: string
                    maxLength: 500
                  html:
                    description: HTML with its own styles and images, in place of left, center and right.
                    type: string
                    maxLength: 100000
                  skipFirstPage:
                    description: Leave it off the first page.
                    type: boolean
                x-kubernetes-validations:
                - rule: '!has(self.html) || !(has(self.left) || has(self.center) || has(self.right))'
                  message: 'html takes the place of left, center and right: drop those'
              footer:
                description: Plain text or HTML, in which {page}, {pages}, {title}, {chapter} and {date} are filled
                  in.
                type: object
                properties:
                  left:
                    description: The text on the left.
                    type: string
                    maxLength: 500
                  center:
                    description: The text in the middle.
                    type: string
                    maxLength: 500
                  right:
                    description: The text on the right.
                    type: string
                    maxLength: 500
                  html:
                    description: HTML with its own styles and images, in place of left, center and right.
                    type: string
                    maxLength: 100000
                  skipFirstPage:
                    description: Leave it off the first page.
                    type: boolean
                x-kubernetes-validations:
                - rule: '!has(self.html) || !(has(self.left) || has(self.center) || has(self.right))'
                  message: 'html takes the place of left, center and right: drop those'
              toc:
                description: A table of contents. It goes into the element with a `data-toc` attribute, else at
                  the start.
                type: object
                properties:
                  depth:
                    description: 'The deepest heading listed: 3 means h1 to h3. Default: 3.'
                    type: integer
                    minimum: 1
                    maximum: 6
                  title:
                    description: 'Its heading. Default: Contents.'
                    type: string
                    maxLength: 200
              chunking:
                description: How a large document is cut.
                type: object
                properties:
                  enabled:
                    description: 'False lays the whole document out at once. Default: true.'
                    type: boolean
                  pages:
                    description: 'About how many pages are laid out at once. Default: chosen for the engine and
                      the document.'
                    type: integer
                    minimum: 1
                    maximum: 10000
                  seams:
                    description: 'Exact gives the pages of one render. With PageBreak a cut may start a new page,
                      so that any document runs in parallel. Default: Exact.'
                    type: string
                    enum:
                    - Exact
                    - PageBreak
                  parallelism:
                    description: 'How many chunks are rendered at the same time. Default: 8.'
                    type: integer
                    minimum: 1
                    maximum: 256
              browser:
                description: How Chromium runs the document's scripts.
                type: object
                properties:
                  waitForSelector:
                    description: Wait until an element matches this CSS selector.
                    type: string
                    maxLength: 1024
                  waitForExpression:
                    description: Wait until this JavaScript expression is true.
                    type: string
                    maxLength: 4096
                  timeout:
                    description: 'How long loading and waiting may take. Default: 30s.'
                    type: string
                    pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                    maxLength: 32
                  media:
                    description: 'Which of the document''s media rules apply. Default: Print.'
                    type: string
                    enum:
                    - Print
                    - Screen
                  viewport:
                    description: 'The window that scripts see. Default: the page''s printable area.'
                    type: object
                    properties:
                      width:
                        description: In CSS pixels.
                        type: integer
                        minimum: 100
                        maximum: 10000
                      height:
                        description: In CSS pixels.
                        type: integer
                        minimum: 100
                        maximum: 10000
                    required:
                    - width
                    - height
                  locale:
                    description: The language that scripts see, such as cs-CZ.
                    type: string
                    maxLength: 40
                  timeZone:
                    description: The time zone that scripts see, such as Europe/Prague.
                    type: string
                    maxLength: 64
              pdf:
                description: Metadata, standards, a watermark, attachments and encryption.
                type: object
                properties:
                  metadata:
                    description: What a viewer shows about the PDF. A field set here wins over the document's own.
                    type: object
                    properties:
                      title:
                        description: 'Default: the document''s title.'
                        type: string
                        maxLength: 1000
                      author:
                        description: 'Default: the document''s `author` meta tags.'
                        type: string
                        maxLength: 1000
                      subject:
                        description: 'Default: the document''s `description` meta tag.'
                        type: string
                        maxLength: 4000
                      keywords:
                        description: 'Default: the document''s `keywords` meta tags.'
                        type: array
                        maxItems: 100
                        items:
                          type: string
                          maxLength: 100
                      language:
                        description: 'Such as en or cs-CZ. Default: the `lang` of the document''s root element.'
                        type: string
                        pattern: ^[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*$
                        maxLength: 40
                  variant:
                    description: A standard that the PDF must meet. The conversion fails if the document prevents
                      that.
                    type: string
                    enum:
                    - PDF/A-2b
                    - PDF/A-3b
                    - PDF/UA-1
                    - PDF/A-2a+PDF/UA-1
                    - PDF/A-3a+PDF/UA-1
                  tagged:
                    description: 'Record headings, lists, tables and reading order for screen readers. Default:
                      only for PDF/UA-1.'
                    type: boolean
                  watermark:
                    description: Translucent text across every page.
                    type: object
                    properties:
                      text:
                        description: One line of plain text.
                        type: string
                        pattern: \S
                        maxLength: 100
                    required:
                    - text
                  attachments:
                    description: Files to embed.
                    type: array
                    maxItems: 100
                    items:
                      description: A file embedded in the PDF.
                      type: object
                      properties:
                        url:
                          description: Its address, which may be relative to the document. It is loaded like an
                            asset.
                          type: string
                          minLength: 1
                          maxLength: 8192
                        name:
                          description: 'The file name that readers see. Default: the last part of the address.'
                          type: string
                          pattern: ^[^/\\]+$
                          maxLength: 255
                        description:
                          description: What readers see beside the name.
                          type: string
                          maxLength: 1000
                        relationship:
                          description: 'What it is to the document, as PDF/A-3 records it. Default: Unspecified.'
                          type: string
                          enum:
                          - Source
                          - Data
                          - Alternative
                          - Supplement
                          - Unspecified
                      required:
                      - url
                  facturX:
                    description: Makes the PDF an electronic invoice, also known as ZUGFeRD.
                    type: object
                    properties:
                      url:
                        description: The address of its XML, which may be relative to the source. With `data` it
                          is a template too.
                        type: string
                        minLength: 1
                        maxLength: 8192
                    required:
                    - url
                  encryption:
                    description: AES-256.
                    type: object
                    properties:
                      secretRef:
                        description: 'A Secret with the key userPassword, and optionally ownerPassword. Unset: each.password,
                          or none.'
                        type: object
                        properties:
                          name:
                            description: The name of an object in the same namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                        required:
                        - name
                      permissions:
                        description: 'What a reader without the owner''s password may do. Default: all.'
                        type: array
                        maxItems: 4
                        items:
                          type: string
                          enum:
                          - Print
                          - Copy
                          - Modify
                          - Annotate
                x-kubernetes-validations:
                - rule: '!(has(self.encryption) && has(self.variant) && self.variant.startsWith(''PDF/A''))'
                  message: 'PDF/A forbids encryption: drop encryption or variant'
                - rule: '!(has(self.attachments) && size(self.attachments) > 0 && has(self.variant) && self.variant.startsWith(''PDF/A-2''))'
                  message: 'PDF/A-2 cannot hold arbitrary attachments: set variant to PDF/A-3b'
                - rule: '!(has(self.tagged) && !self.tagged && has(self.variant) && self.variant.endsWith(''PDF/UA-1''))'
                  message: 'PDF/UA-1 needs tags: drop tagged, or set it to true'
                - rule: '!has(self.facturX) || (!has(self.encryption) && (!has(self.variant) || self.variant.startsWith(''PDF/A-3'')))'
                  message: 'facturX needs PDF/A-3: drop variant and encryption, or set variant to PDF/A-3a+PDF/UA-1'
              failOn:
                description: Warnings that fail the conversion.
                type: array
                maxItems: 10
                items:
                  type: string
                  enum:
                  - All
                  - AddressBlocked
                  - AssetMissing
                  - ContentClipped
                  - ContentShrunk
                  - GlyphMissing
                  - LinkBroken
                  - NotSupported
                  - ScriptError
              output:
                description: Where the PDF goes and how long it stays.
                type: object
                properties:
                  s3:
                    description: 'Where to store it. Unset: the operator chooses.'
                    type: object
                    properties:
                      path:
                        description: A key below `<namespace>/` in the operator's bucket.
                        type: string
                        minLength: 1
                        maxLength: 700
                      endpoint:
                        description: The URL of another S3 store, with no path.
                        type: string
                        pattern: ^https?://[^/?#@\s]+/?$
                        maxLength: 300
                      bucket:
                        description: The bucket in that store.
                        type: string
                        pattern: ^[a-z0-9][a-z0-9.-]+[a-z0-9]$
                        maxLength: 63
                      region:
                        description: 'The bucket''s region. Default: us-east-1.'
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
                        maxLength: 63
                      key:
                        description: The object's key in that bucket.
                        type: string
                        minLength: 1
                        maxLength: 1024
                      secretRef:
                        description: A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for that store.
                        type: object
                        properties:
                          name:
                            description: The name of an object in the same namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                        required:
                        - name
                    x-kubernetes-validations:
                    - rule: '[has(self.endpoint), has(self.bucket), has(self.key), has(self.secretRef)].all(x, x
                        != has(self.path)) && !(has(self.path) && has(self.region))'
                      message: set either path alone, or endpoint, bucket, key and secretRef
                    - rule: '!has(self.path) || self.path.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: path must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                    - rule: '!has(self.key) || self.key.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: key must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                  deletionPolicy:
                    description: 'What deleting the resource does to the PDF. Default: Retain if you named the location,
                      else Delete.'
                    type: string
                    enum:
                    - Retain
                    - Delete
                  expireAfter:
                    description: Remove the PDF this long after it was made. The resource stays, Expired and Ready.
                    type: string
                    pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                    maxLength: 32
              notify:
                description: Posts the final status, with a download link, as Standard Webhooks specifies.
                type: object
                properties:
                  url:
                    description: The http or https address to post to.
                    type: string
                    pattern: ^https?://[^/?#\s]+([/?#]\S*)?$
                    maxLength: 2048
                  secretRef:
                    description: 'A Secret whose key `secret`, or only key, holds the signing secret: whsec_ and
                      base64. Unset: the call is not signed.'
                    type: object
                    properties:
                      name:
                        description: The name of an object in the same namespace.
                        type: string
                        minLength: 1
                        maxLength: 253
                    required:
                    - name
                required:
                - url
              resources:
                description: Of each renderer pod, within the administrator's ceiling.
                type: object
                properties:
                  requests:
                    description: What each pod is sure to get.
                    type: object
                    properties:
                      cpu:
                        description: Cores, such as 2 or 500m.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$
                      memory:
                        description: Bytes, such as 2Gi.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$
                      ephemeral-storage:
                        description: Bytes of scratch space, such as 10Gi.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$
                  limits:
                    description: What each pod may use at most.
                    type: object
                    properties:
                      cpu:
                        description: Cores, such as 2 or 500m.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$
                      memory:
                        description: Bytes, such as 2Gi.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$
                      ephemeral-storage:
                        description: Bytes of scratch space, such as 10Gi.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$
              timeout:
                description: 'How long the conversion may take, not counting time in the queue. Default: 1h.'
                type: string
                pattern: ^([0-9]{1,6}(ms|s|m|h))+$
                maxLength: 32
              backoffLimit:
                description: 'Further tries after a fault that may pass. Default: 3.'
                type: integer
                minimum: 0
                maximum: 20
              ttlSecondsAfterFinished:
                description: 'Delete the resource this long after it finished, as on a Job. Unset: never.'
                type: integer
                minimum: 0
            required:
            - source
            x-kubernetes-validations:
            - rule: '!has(self.parts) || self.parts.filter(p, has(p.toc) && p.toc).size() <= 1'
              message: only one part may have toc
            - rule: '!has(self.each) || has(self.data)'
              message: each needs data
            - rule: (has(self.each) && (!has(self.each.deliver) || self.each.deliver == 'Files')) || !has(self.output)
                || !has(self.output.s3) || !((has(self.output.s3.path) && self.output.s3.path.endsWith('/')) ||
                (has(self.output.s3.key) && self.output.s3.key.endsWith('/')))
              message: 'output.s3 must name a file: only the output of each.deliver Files ends in a slash'
          status:
            description: How the conversion stands.
            type: object
            properties:
              phase:
                description: How far the conversion has come.
                type: string
                enum:
                - Queued
                - Planning
                - Rendering
                - Merging
                - Succeeded
                - Failed
                - Expired
              engine:
                description: The engine that renders it.
                type: string
                enum:
                - WeasyPrint
                - Chromium
              engineReason:
                description: Why that engine.
                type: string
              chunks:
                description: Progress, in chunks.
                type: object
                properties:
                  total:
                    description: Chunks ordered so far.
                    type: integer
                  done:
                    description: Those that are finished.
                    type: integer
                  reused:
                    description: Those taken from an earlier conversion.
                    type: integer
              records:
                description: Of a batch.
                type: object
                properties:
                  total:
                    description: Records in the data.
                    type: integer
                    minimum: 0
                    maximum: 1000000000
                  done:
                    description: Those that have their PDF. It is known once all are rendered.
                    type: integer
                    minimum: 0
                    maximum: 1000000000
                  failed:
                    description: Those that have none.
                    type: integer
                    minimum: 0
                    maximum: 1000000000
              progress:
                description: How far the work has come, while it goes on.
                type: object
                properties:
                  pages:
                    description: Pages laid out so far. Those laid out twice count twice, and those of reused chunks
                      not at all.
                    type: integer
                  activity:
                    description: What is being done, if that is not laying out pages.
                    type: string
                  updateTime:
                    description: When the work was last seen to go on.
                    type: string
                required:
                - updateTime
              cuts:
                description: Places where the document was cut, between chunks and inside them.
                type: integer
              notes:
                description: Long stretches that could not be cut, and why.
                type: array
                items:
                  type: string
              startTime:
                description: When work began.
                type: string
              completionTime:
                description: When it succeeded or failed.
                type: string
              result:
                description: 'The finished PDF. Of a batch: its index, its zip or its PDF.'
                type: object
                properties:
                  bucket:
                    description: The bucket that holds it.
                    type: string
                  key:
                    description: Its full key.
                    type: string
                  pages:
                    description: Its number of pages.
                    type: integer
                  bytes:
                    description: Its size.
                    type: integer
                  sha256:
                    description: Its checksum.
                    type: string
                required:
                - pages
                - bytes
                - sha256
              warnings:
                description: Up to 20 warnings, of each reason in turn.
                type: array
                items:
                  type: object
                  properties:
                    reason:
                      description: A stable name for the kind of problem.
                      type: string
                    message:
                      description: The cause, and what would mend it.
                      type: string
                  required:
                  - reason
                  - message
              warningCount:
                description: How many warnings there were.
                type: integer
              error:
                description: Why it failed.
                type: object
                properties:
                  reason:
                    description: A stable name for the kind of problem.
                    type: string
                  message:
                    description: The cause, and what would mend it.
                    type: string
                required:
                - reason
                - message
              observedGeneration:
                description: The generation that this status speaks of.
                type: integer
              conditions:
                description: Ready, Reconciling and Stalled, as kstatus reads them, and Notified.
                type: array
                items:
                  type: object
                  properties:
                    type:
                      description: Ready, Reconciling, Stalled or Notified.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                    reason:
                      description: A stable name for why.
                      type: string
                    message:
                      description: Why, in words.
                      type: string
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    observedGeneration:
                      description: The generation that it speaks of.
                      type: integer
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                  - observedGeneration
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
              expiryTime:
                description: When the PDF is or was removed.
                type: string
              diagnostics:
                description: 'A zip of what the failed step left: a screenshot, the console''s errors, the failed
                  URLs.'
                type: object
                properties:
                  bucket:
                    description: The bucket that holds it.
                    type: string
                  key:
                    description: Its full key.
                    type: string
                required:
                - bucket
                - key
              published:
                description: Where the PDF in `result` was put, which an edit of `spec.output` does not change.
                type: object
                properties:
                  s3:
                    description: The location that `spec.output` named, if any.
                    type: object
                    properties:
                      path:
                        description: A key below `<namespace>/` in the operator's bucket.
                        type: string
                        minLength: 1
                        maxLength: 700
                      endpoint:
                        description: The URL of another S3 store, with no path.
                        type: string
                        pattern: ^https?://[^/?#@\s]+/?$
                        maxLength: 300
                      bucket:
                        description: The bucket in that store.
                        type: string
                        pattern: ^[a-z0-9][a-z0-9.-]+[a-z0-9]$
                        maxLength: 63
                      region:
                        description: 'The bucket''s region. Default: us-east-1.'
                        type: string
                        pattern: ^[A-Za-z0-9][A-Za-z0-9_-]*$
                        maxLength: 63
                      key:
                        description: The object's key in that bucket.
                        type: string
                        minLength: 1
                        maxLength: 1024
                      secretRef:
                        description: A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for that store.
                        type: object
                        properties:
                          name:
                            description: The name of an object in the same namespace.
                            type: string
                            minLength: 1
                            maxLength: 253
                        required:
                        - name
                    x-kubernetes-validations:
                    - rule: '[has(self.endpoint), has(self.bucket), has(self.key), has(self.secretRef)].all(x, x
                        != has(self.path)) && !(has(self.path) && has(self.region))'
                      message: set either path alone, or endpoint, bucket, key and secretRef
                    - rule: '!has(self.path) || self.path.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: path must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                    - rule: '!has(self.key) || self.key.matches(r''^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*(/\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*)*/?$'')'
                      message: key must be names joined by single slashes, such as reports/may.pdf, with no '.',
                        '..' or backslash
                  deliver:
                    description: How a batch was delivered.
                    type: string
                    enum:
                    - Files
                    - Zip
                    - OnePdf
                  time:
                    description: When it was put there.
                    type: string
                required:
                - time
              run:
                description: The operator's own record of the latest attempt to convert. Its form may change.
                type: object
                properties:
                  id:
                    description: Names the run's Jobs and scratch objects.
                    type: string
                  content:
                    description: A hash of the fields that decide the PDF and where it goes.
                    type: string
                  tuning:
                    description: A hash of `resources`, `timeout` and `backoffLimit`.
                    type: string
                  image:
                    description: The renderer's image.
                    type: string
                  queueTime:
                    description: When it joined the queue.
                    type: string
                  waitingSince:
                    description: Since when it has waited, outside the queue, for a ConfigMap, a Secret or the user's
                      own store.
                    type: string
                  spentSeconds:
                    description: How much of `timeout` it had used when it last went back to the queue.
                    type: integer
                  steps:
                    description: The scratch folders of the plan and merge steps that are done.
                    type: array
                    items:
                      type: string
                  retries:
                    description: 'By step: the further try of one whose failed Job was deleted, to make room in
                      a quota.'
                    type: object
                    additionalProperties:
                      type: string
                required:
                - id
                - content
                - tuning
                - queueTime
              notification:
                description: The operator's own record of the call to `notify.url`. The Notified condition sums
                  it up.
                type: object
                properties:
                  id:
                    description: The webhook-id, which is the same in every try.
                    type: string
                  tries:
                    description: How many have ended.
                    type: integer
                  nextTime:
                    description: 'When the next is due. Unset: there will be none.'
                    type: string
                  reason:
                    description: A stable name for how it stands.
                    type: string
                  message:
                    description: The same in words.
                    type: string
                required:
                - id
                - reason
                - message
              relay:
                description: The Service through which `kubectl pdf` reaches the operator, as namespace/name.
                type: string
            default:
              observedGeneration: -1
