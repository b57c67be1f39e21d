apiVersion: v2
name: pagebinder
description: An operator that turns HTML of any size into PDF
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
