# kubectl -n argocd patch configmap argocd-cm --patch-file examples/kubernetes/argocd/argocd-cm.yaml
data:
  resource.customizations.health.pagebinder.dev_PdfConversion: &health |
    local status = obj.status or {}
    local health = {status = "Progressing", message = "waiting for the operator"}
    if status.observedGeneration ~= obj.metadata.generation then
      return health
    end
    local states = {Ready = "Healthy", Stalled = "Degraded", Reconciling = "Progressing"}
    for _, condition in ipairs(status.conditions or {}) do
      if condition.status == "True" and states[condition.type] then
        health = {status = states[condition.type], message = condition.message}
      end
    end
    return health
  resource.customizations.health.pagebinder.dev_PdfSchedule: *health
