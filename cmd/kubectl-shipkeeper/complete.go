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

// completionPatience keeps a cluster that is away from freezing the shell.
const completionPatience = 5 * time.Second

var (
	targetWords = []string{"node/", "pod/", "deployment/", "statefulset/", "daemonset/", "cronjob/", "job/"}
	policyWords = []string{"taintpolicy/", "resourcedefaultpolicy/", "imagewatch/", "crashlooppolicy/"}
)

func (s *session) completeFlags(root *cobra.Command) {
	for name, candidates := range map[string]func() []string{
		"output":    func() []string { return []string{"json", "yaml"} },
		"namespace": func() []string { return s.names("namespaces") },
		"context": func() []string {
			config, _ := s.kubectl.ToRawKubeConfigLoader().RawConfig() // Completion offers what it can, and reports nothing.
			return slices.Sorted(maps.Keys(config.Contexts))
		},
	} {
		cobra.CheckErr(root.RegisterFlagCompletionFunc(name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return startingWith(typed, candidates()), cobra.ShellCompDirectiveNoFileComp
		}))
	}
}

func (s *session) completeObjects(words []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		word, _, hasKind := strings.Cut(typed, "/")
		switch {
		case len(args) > 0:
			return nil, cobra.ShellCompDirectiveNoFileComp
		case !hasKind:
			return startingWith(typed, words), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		names := s.names(word)
		for i := range names {
			names[i] = word + "/" + names[i]
		}
		return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp
	}
}

// names lists the objects of a kind, or none if that fails.
func (s *session) names(word string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), completionPatience)
	defer cancel()
	if s.connect(ctx) != nil {
		return nil
	}
	ref, err := s.resolve([]string{word})
	if err != nil {
		return nil
	}
	mapping, err := s.client.RESTMapper().RESTMapping(ref.GroupKind())
	if err != nil {
		return nil
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(mapping.GroupVersionKind)
	if s.client.List(ctx, &list, client.InNamespace(ref.Namespace)) != nil {
		return nil
	}
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names
}

// startingWith leaves out a name that cannot be printed as it is, which a Role or a context may have.
func startingWith(typed string, candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		return !strings.HasPrefix(candidate, typed) || printable(candidate) != candidate
	})
}
