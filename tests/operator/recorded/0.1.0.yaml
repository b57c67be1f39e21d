# What release 0.1.0 left in a cluster and its bucket: Jobs without their spec, and objects with only their marks.
installation: pagebinder-7cfd8826
conversions:
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfConversion
  metadata:
    creationTimestamp: '2027-01-05T19:25:12Z'
    finalizers:
    - pagebinder.dev/clean-up
    generation: 1
    name: book
    namespace: team
    resourceVersion: '892'
    uid: 719c259a-62ae-45ac-acc7-13c77a3f1f00
  spec:
    chunking:
      pages: 3
    engine: WeasyPrint
    output:
      expireAfter: 240h
    source:
      html: '<!doctype html><style>h1 { break-before: page }</style><h1>Alpha</h1><p>Alpha, paragraph 0. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 1. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 2. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 3. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 4. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 5. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 6. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 7. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 8. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 9. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 10. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to
        fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 11. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 12. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 13. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 14. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 15. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 16. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 17. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 18. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 19. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 20. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 21. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some
        words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 22. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 23. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 24. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 25. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 26. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 27. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 28. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 29. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <h1>Beta</h1><p>Beta, paragraph 0. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 1. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta,
        paragraph 2. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 3. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 4. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 5. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 6. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 7. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 8. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 9. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 10. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 11. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 12. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill
        the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 13. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 14. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 15. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 16. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 17. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 18. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 19. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 20. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 21. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 22. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 23. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill
        the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 24. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 25. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 26. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 27. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 28. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 29. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. '
  status:
    chunks:
      done: 2
      reused: 0
      total: 2
    completionTime: '2027-01-05T19:25:29Z'
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:29Z'
      message: 8 pages stored as team/book-719c259a.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:29Z'
      message: 8 pages stored as team/book-719c259a.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'False'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: 8 pages stored as team/book-719c259a.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'False'
      type: Stalled
    cuts: 1
    engine: WeasyPrint
    expiryTime: '2027-01-15T19:25:29Z'
    notes: []
    observedGeneration: 1
    phase: Succeeded
    published:
      time: '2027-01-05T19:25:29Z'
    relay: pagebinder-test/pagebinder
    result:
      bucket: pdfs
      bytes: 11545
      key: team/book-719c259a.pdf
      pages: 8
      sha256: ae32aa038f30c3d51193351b957faefbcbeb589bdffbdee9ff9121e246e7eebd
    run:
      content: 5f9fa417c7faef8a
      id: 0b3df9a9
      image: localhost/pagebinder:base
      queueTime: '2027-01-05T19:25:12Z'
      spentSeconds: 0
      steps:
      - 75dcbaff7713
      - 37da2ccea556
      tuning: 38183bfe
    startTime: '2027-01-05T19:25:13Z'
    warningCount: 0
    warnings: []
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfConversion
  metadata:
    annotations:
      pagebinder.dev/tick: '2027-01-05T19:20:00Z'
    creationTimestamp: '2027-01-05T19:25:15Z'
    finalizers:
    - pagebinder.dev/clean-up
    generation: 1
    labels:
      pagebinder.dev/schedule: daily
    name: daily-20270105-1920-02b1ef93
    namespace: team
    ownerReferences:
    - apiVersion: pagebinder.dev/v1alpha1
      controller: true
      kind: PdfSchedule
      name: daily
      uid: 02b1ef93-ff5f-4daa-b3c8-61b01ea171cd
    resourceVersion: '734'
    uid: 8908ae9c-96e3-4ac0-a2a7-1acaef00e25f
  spec:
    output:
      deletionPolicy: Retain
      s3:
        path: daily.pdf
    source:
      html: <p>Daily
  status:
    chunks:
      done: 1
      reused: 0
      total: 1
    completionTime: '2027-01-05T19:25:20Z'
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:20Z'
      message: 1 page stored as team/daily.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:20Z'
      message: 1 page stored as team/daily.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'False'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:16Z'
      message: 1 page stored as team/daily.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'False'
      type: Stalled
    cuts: 0
    engine: WeasyPrint
    notes: []
    observedGeneration: 1
    phase: Succeeded
    published:
      s3:
        path: daily.pdf
      time: '2027-01-05T19:25:20Z'
    relay: pagebinder-test/pagebinder
    result:
      bucket: pdfs
      bytes: 2721
      key: team/daily.pdf
      pages: 1
      sha256: 4018b2aad85c351d2ab790b534cdc10f483a6b3366116d4c702dcab4cbcef48f
    run:
      content: c7c1e2599593e6c3
      id: 11fe4fda
      image: localhost/pagebinder:base
      queueTime: '2027-01-05T19:25:15Z'
      spentSeconds: 0
      steps:
      - 861aa5c27172
      tuning: 38183bfe
    startTime: '2027-01-05T19:25:15Z'
    warningCount: 0
    warnings: []
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfConversion
  metadata:
    creationTimestamp: '2027-01-05T19:25:13Z'
    finalizers:
    - pagebinder.dev/clean-up
    generation: 1
    name: expired
    namespace: team
    resourceVersion: '755'
    uid: cd6e0f20-38bd-496f-ad0d-890eaaec2d34
  spec:
    output:
      expireAfter: 1s
    source:
      html: <p>Brief
  status:
    chunks:
      done: 1
      reused: 0
      total: 1
    completionTime: '2027-01-05T19:25:19Z'
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:19Z'
      message: the PDF was removed after spec.output.expireAfter; change spec.revision to convert again
      observedGeneration: 1
      reason: Expired
      status: 'True'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:19Z'
      message: the PDF was removed after spec.output.expireAfter; change spec.revision to convert again
      observedGeneration: 1
      reason: Expired
      status: 'False'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: the PDF was removed after spec.output.expireAfter; change spec.revision to convert again
      observedGeneration: 1
      reason: Expired
      status: 'False'
      type: Stalled
    cuts: 0
    engine: WeasyPrint
    expiryTime: '2027-01-05T19:25:20Z'
    notes: []
    observedGeneration: 1
    phase: Expired
    relay: pagebinder-test/pagebinder
    run:
      content: 18f4b3d22edd8ccb
      id: f0f6fee6
      image: localhost/pagebinder:base
      queueTime: '2027-01-05T19:25:13Z'
      spentSeconds: 0
      steps:
      - 27d94a051718
      tuning: 38183bfe
    startTime: '2027-01-05T19:25:13Z'
    warningCount: 0
    warnings: []
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfConversion
  metadata:
    creationTimestamp: '2027-01-05T19:25:13Z'
    finalizers:
    - pagebinder.dev/clean-up
    generation: 1
    name: failed
    namespace: team
    resourceVersion: '616'
    uid: 3f0599f0-a95c-45ed-8b18-451f081c59e5
  spec:
    resources:
      limits:
        memory: 1Ti
    source:
      html: <p>x
  status:
    completionTime: '2027-01-05T19:25:13Z'
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: 'spec.resources.limits.memory is above the ceiling of 1Gi: lower it, or raise the chart value renderer.ceiling.memory'
      observedGeneration: 1
      reason: InvalidSpec
      status: 'False'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: 'spec.resources.limits.memory is above the ceiling of 1Gi: lower it, or raise the chart value renderer.ceiling.memory'
      observedGeneration: 1
      reason: InvalidSpec
      status: 'False'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: 'spec.resources.limits.memory is above the ceiling of 1Gi: lower it, or raise the chart value renderer.ceiling.memory'
      observedGeneration: 1
      reason: InvalidSpec
      status: 'True'
      type: Stalled
    error:
      message: 'spec.resources.limits.memory is above the ceiling of 1Gi: lower it, or raise the chart value renderer.ceiling.memory'
      reason: InvalidSpec
    notes: []
    observedGeneration: 1
    phase: Failed
    relay: pagebinder-test/pagebinder
    run:
      content: a35e72b5ac3357fd
      id: 9bc0a387
      image: ''
      queueTime: '2027-01-05T19:25:13Z'
      spentSeconds: 0
      steps: []
      tuning: e5b67e33
    warningCount: 0
    warnings: []
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfConversion
  metadata:
    creationTimestamp: '2027-01-05T19:25:13Z'
    finalizers:
    - pagebinder.dev/clean-up
    generation: 1
    name: placed
    namespace: team
    resourceVersion: '770'
    uid: 5e4c1076-a178-412e-998b-3225ed3e9565
  spec:
    notify:
      url: http://site.pagebinder-test.svc/hooks/up
    output:
      deletionPolicy: Delete
      s3:
        path: reports/placed.pdf
    source:
      html: <p>Placed
  status:
    chunks:
      done: 1
      reused: 0
      total: 1
    completionTime: '2027-01-05T19:25:19Z'
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:19Z'
      message: 1 page stored as team/reports/placed.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'True'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:19Z'
      message: 1 page stored as team/reports/placed.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'False'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: 1 page stored as team/reports/placed.pdf in the bucket pdfs
      observedGeneration: 1
      reason: Succeeded
      status: 'False'
      type: Stalled
    - lastTransitionTime: '2027-01-05T19:25:22Z'
      message: http://site.pagebinder-test.svc answered 200
      observedGeneration: 1
      reason: Delivered
      status: 'True'
      type: Notified
    cuts: 0
    engine: WeasyPrint
    notes: []
    notification:
      id: msg_9f1daa6e6efd02c1f4afae54496bc3a4
      message: http://site.pagebinder-test.svc answered 200
      reason: Delivered
      tries: 1
    observedGeneration: 1
    phase: Succeeded
    published:
      s3:
        path: reports/placed.pdf
      time: '2027-01-05T19:25:19Z'
    relay: pagebinder-test/pagebinder
    result:
      bucket: pdfs
      bytes: 2820
      key: team/reports/placed.pdf
      pages: 1
      sha256: 4221e4874b8896f8aa00a07aea74748a95019897e2bfba39cfd419daac7b9c60
    run:
      content: 24f7c70007d455d5
      id: 2b5d312e
      image: localhost/pagebinder:base
      queueTime: '2027-01-05T19:25:13Z'
      spentSeconds: 0
      steps:
      - 4644c60f8797
      tuning: 38183bfe
    startTime: '2027-01-05T19:25:13Z'
    warningCount: 0
    warnings: []
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfConversion
  metadata:
    creationTimestamp: '2027-01-05T19:25:15Z'
    finalizers:
    - pagebinder.dev/clean-up
    generation: 1
    name: midway
    namespace: under-way
    resourceVersion: '913'
    uid: b2809ce2-5187-4be7-a303-d569cacc2426
  spec:
    chunking:
      pages: 3
    engine: WeasyPrint
    source:
      html: '<!doctype html><style>h1 { break-before: page }</style><h1>Alpha</h1><p>Alpha, paragraph 0. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 1. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 2. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 3. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 4. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 5. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 6. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 7. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 8. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 9. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 10. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to
        fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 11. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 12. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 13. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 14. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 15. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 16. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 17. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 18. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 19. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 20. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 21. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some
        words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 22. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 23. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 24. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 25. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 26. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 27. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 28. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Alpha, paragraph 29. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <h1>Beta</h1><p>Beta, paragraph 0. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 1. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta,
        paragraph 2. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 3. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 4. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 5. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 6. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 7. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 8. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 9. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 10. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 11. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 12. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill
        the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 13. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 14. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 15. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 16. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 17. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 18. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 19. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 20. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 21. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 22. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 23. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill
        the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 24. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 25. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 26. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 27. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 28. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. <p>Beta, paragraph 29. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. Some words to fill the line. '
  status:
    chunks:
      done: 2
      reused: 0
      total: 2
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:17Z'
      message: 'a pod was refused: Error creating: pods "midway-60cd3fc0-merge1-0-99vln" is forbidden: ValidatingAdmissionPolicy ''pagebinder-test'' with binding ''pagebinder-test'' denied request: held by the test'
      observedGeneration: 1
      reason: PodRefused
      status: 'False'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:17Z'
      message: 'a pod was refused: Error creating: pods "midway-60cd3fc0-merge1-0-99vln" is forbidden: ValidatingAdmissionPolicy ''pagebinder-test'' with binding ''pagebinder-test'' denied request: held by the test'
      observedGeneration: 1
      reason: PodRefused
      status: 'True'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:17Z'
      message: 'a pod was refused: Error creating: pods "midway-60cd3fc0-merge1-0-99vln" is forbidden: ValidatingAdmissionPolicy ''pagebinder-test'' with binding ''pagebinder-test'' denied request: held by the test'
      observedGeneration: 1
      reason: PodRefused
      status: 'False'
      type: Stalled
    cuts: 0
    engine: WeasyPrint
    notes: []
    observedGeneration: 1
    phase: Merging
    relay: pagebinder-test/pagebinder
    run:
      content: 5f9fa417c7faef8a
      id: 60cd3fc0
      image: localhost/pagebinder:base
      queueTime: '2027-01-05T19:25:15Z'
      spentSeconds: 0
      steps:
      - 5dde9b0c8904
      tuning: 38183bfe
    startTime: '2027-01-05T19:25:16Z'
    warningCount: 0
    warnings: []
schedules:
- apiVersion: pagebinder.dev/v1alpha1
  kind: PdfSchedule
  metadata:
    creationTimestamp: '2027-01-05T19:25:13Z'
    generation: 2
    name: daily
    namespace: team
    resourceVersion: '757'
    uid: 02b1ef93-ff5f-4daa-b3c8-61b01ea171cd
  spec:
    failedHistoryLimit: 2
    schedule: 20 19 * * *
    template:
      spec:
        output:
          s3:
            path: daily.pdf
        source:
          html: <p>Daily
  status:
    active: []
    conditions:
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: the next tick is at 2027-01-06T19:20:00Z
      observedGeneration: 2
      reason: Scheduled
      status: 'True'
      type: Ready
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: the next tick is at 2027-01-06T19:20:00Z
      observedGeneration: 2
      reason: Scheduled
      status: 'False'
      type: Reconciling
    - lastTransitionTime: '2027-01-05T19:25:13Z'
      message: the next tick is at 2027-01-06T19:20:00Z
      observedGeneration: 2
      reason: Scheduled
      status: 'False'
      type: Stalled
    lastScheduleTime: '2027-01-05T19:20:00Z'
    lastSuccessfulTime: '2027-01-05T19:25:20Z'
    nextScheduleTime: '2027-01-06T19:20:00Z'
    observedGeneration: 2
jobs:
- kind: Job
  apiVersion: batch/v1
  metadata:
    name: midway-60cd3fc0-merge1-0
    namespace: under-way
    uid: 0236168b-0e16-42f6-8cf8-6637e855b4cc
    resourceVersion: '881'
    generation: 1
    creationTimestamp: '2027-01-05T19:25:28Z'
    labels:
      app.kubernetes.io/managed-by: pagebinder
      pagebinder.dev/conversion: midway
      pagebinder.dev/folder: d6e0d526dee4
      pagebinder.dev/stage: merge
    annotations:
      pagebinder.dev/attempt: '{"conversion":"midway","uid":"b2809ce2-5187-4be7-a303-d569cacc2426","run":"60cd3fc0","stage":"merge","step":"1","number":0,"faults":0,"overruns":0,"tuning":"b6dbdb48","folder":"d6e0d526dee4"}'
    ownerReferences:
    - apiVersion: pagebinder.dev/v1alpha1
      kind: PdfConversion
      name: midway
      uid: b2809ce2-5187-4be7-a303-d569cacc2426
      controller: true
  status:
    startTime: '2027-01-05T19:25:28Z'
    terminating: 0
    uncountedTerminatedPods: {}
    ready: 0
objects:
  _pagebinder/pagebinder-7cfd8826/chunks/team/719c259a-62ae-45ac-acc7-13c77a3f1f00/7037d27770fa98bcc9e611d0460732c1.0b3df9a9: {}
  _pagebinder/pagebinder-7cfd8826/chunks/team/719c259a-62ae-45ac-acc7-13c77a3f1f00/99df9afd8c6f1c9c9af663960fde1be4.0b3df9a9: {}
  ? _pagebinder/pagebinder-7cfd8826/chunks/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/7037d27770fa98bcc9e611d0460732c1.60cd3fc0
  : {}
  ? _pagebinder/pagebinder-7cfd8826/chunks/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/99df9afd8c6f1c9c9af663960fde1be4.60cd3fc0
  : {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/071202e8c1f6/folder.zip: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/071202e8c1f6/task.json: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/1da1c60bd530/folder.zip: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/1da1c60bd530/task.json: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/5dde9b0c8904/folder.zip: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/5dde9b0c8904/outcome.json: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/5dde9b0c8904/task.json: {}
  _pagebinder/pagebinder-7cfd8826/runs/under-way/b2809ce2-5187-4be7-a303-d569cacc2426/60cd3fc0/d6e0d526dee4/task.json: {}
  team/book-719c259a.pdf:
    pagebinder-owner: team/book
    pagebinder-uid: 719c259a-62ae-45ac-acc7-13c77a3f1f00
  team/daily.pdf:
    pagebinder-owner: team/PdfSchedule/daily
    pagebinder-uid: 8908ae9c-96e3-4ac0-a2a7-1acaef00e25f
  team/reports/placed.pdf:
    pagebinder-owner: team/placed
    pagebinder-uid: 5e4c1076-a178-412e-998b-3225ed3e9565
