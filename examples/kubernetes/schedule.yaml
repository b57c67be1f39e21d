# Yesterday's statement, every night at two. To try it now: kubectl pdf run statement -o statement.pdf
apiVersion: pagebinder.dev/v1alpha1
kind: PdfSchedule
metadata:
  name: statement
spec:
  schedule: "0 2 * * *"
  timeZone: Europe/Prague
  concurrencyPolicy: Forbid
  dateOffsetDays: -1
  template:
    spec:
      source:
        # A real one would be: url: "https://billing.example.com/statement?day={date}"
        html: <h1>Statement</h1><p>Nothing is owed.
      header: {right: "{date}"}
      output:
        s3: {path: "statements/{date}.pdf"}
