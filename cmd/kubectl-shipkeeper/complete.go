package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// completionTimeout keeps an unreachable cluster from freezing the shell.
const completionTimeout = 5 * time.Second

var (
	targetPrefixes   = []string{"node/", "pod/", "deployment/", "statefulset/", "daemonset/", "cronjob/", "job/"}
	workloadPrefixes = []string{"deployment/", "statefulset/", "daemonset/", "cronjob/"}
	policyPrefixes   = []string{"taintpolicy/", "resourcedefaultpolicy/", "imagewatch/", "crashlooppolicy/"}
)

func (s *session) completeFlags(root *cobra.Command) {
	for name, candidates := range map[string]func() []string{
		"output":    func() []string { return []string{"json", "yaml"} },
		"namespace": func() []string { return s.objectNames("namespaces") },
		"context": func() []string {
			config, _ := s.kubectl.ToRawKubeConfigLoader().RawConfig() // Completion has no way to report an error.
			return slices.Sorted(maps.Keys(config.Contexts))
		},
	} {
		cobra.CheckErr(root.RegisterFlagCompletionFunc(name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return startingWith(typed, candidates()), cobra.ShellCompDirectiveNoFileComp
		}))
	}
}

func (s *session) completeObjects(prefixes []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		kind, _, hasKind := strings.Cut(typed, "/")
		switch {
		case len(args) > 0:
			return nil, cobra.ShellCompDirectiveNoFileComp
		case !hasKind:
			return startingWith(typed, prefixes), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		names := s.objectNames(kind)
		for i := range names {
			names[i] = kind + "/" + names[i]
		}
		return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp
	}
}

// objectNames lists the names of the objects of a kind. It returns nil on any error.
func (s *session) objectNames(kind string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), completionTimeout)
	defer cancel()
	if s.connect(ctx) != nil {
		return nil
	}
	ref, err := s.resolve([]string{kind})
	if err != nil {
		return nil
	}
	mapping, err := s.reader.Mapper.RESTMapping(ref.GroupKind())
	if err != nil {
		return nil
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(mapping.GroupVersionKind)
	if s.reader.List(ctx, &list, client.InNamespace(ref.Namespace)) != nil {
		return nil
	}
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names
}

// startingWith returns the candidates that have the typed prefix. It omits names with unprintable characters, which a Role or a
// kubeconfig context may have.
func startingWith(typed string, candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		return !strings.HasPrefix(candidate, typed) || printable(candidate) != candidate
	})
}
