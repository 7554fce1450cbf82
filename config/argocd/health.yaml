# Adds health checks for the four policy kinds to Argo CD:
#   kubectl -n argocd patch configmap argocd-cm --patch-file config/argocd/health.yaml
data:
  resource.customizations.health.shipkeeper.dev_TaintPolicy: &check |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local function holds(name)
      return conditions[name] ~= nil and conditions[name].status == "True"
    end

    local ready = conditions.Ready
    if ready == nil or status.observedGeneration ~= obj.metadata.generation or holds("Reconciling") then
      return {status = "Progressing", message = "Waiting for Shipkeeper to evaluate this policy"}
    end
    if not holds("Ready") then
      return {status = "Degraded", message = ready.message}
    end
    if obj.spec ~= nil and obj.spec.suspend then
      return {status = "Suspended", message = ready.message}
    end
    -- A sick target is not the policy's fault, and must not fail the sync that brings its fix.
    if holds("Degraded") then
      return {status = "Healthy", message = conditions.Degraded.message}
    end
    return {status = "Healthy", message = ready.message}
  resource.customizations.health.shipkeeper.dev_ResourceDefaultPolicy: *check
  resource.customizations.health.shipkeeper.dev_ImageWatch: *check
  resource.customizations.health.shipkeeper.dev_CrashLoopPolicy: *check
