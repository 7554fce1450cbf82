package action

// ManifestAwareEdit is a TemplateEdit that depends on the manifest that kubectl last applied to the workload.
// The caches drop that manifest, so a plan cannot see it. The executor reads it just before the patch.
type ManifestAwareEdit interface {
	TemplateEdit
	// ForManifest returns the edit to apply. lastApplied is the workload's last-applied-configuration annotation, or "".
	ForManifest(lastApplied string) TemplateEdit
}
