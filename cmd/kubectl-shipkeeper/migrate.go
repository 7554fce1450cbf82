package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/migrate"
)

const migrationAdvice = "These policies are in Preview. Apply them and read their status, stop the old operator, then set mode: Enforce."

func (s *session) migrateCommand() *cobra.Command {
	var input fileFlags
	command := &cobra.Command{
		Use:   "migrate -f FILE",
		Short: "Turn a NodeTainterConfig into policies in Preview mode",
		Long: "Turn a NodeTainterConfig into policies in Preview mode. It needs no cluster.\n\n" +
			"Policies that reach beyond one namespace are put in --namespace, which must be an admin namespace. Default: " + defaultNamespace + ".",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.migrate(command.Context(), input) },
	}
	input.bind(command)
	return command
}

func (s *session) migrate(ctx context.Context, input fileFlags) error {
	documents, err := s.readDocuments(input, migrate.Kind, func(d manifest.Document) bool { return d.GetKind() == migrate.Kind })
	if err != nil {
		return err
	}
	if len(documents) > 1 {
		return fmt.Errorf("%s: a cluster has one %s, and there is another at %s: convert them one by one", documents[1].Source, migrate.Kind, documents[0].Source)
	}
	result, err := migrate.Convert(ctx, documents[0], cmp.Or(*s.kubectl.Namespace, append(s.adminNamespaces, defaultNamespace)[0]))
	switch {
	case err != nil:
		return err
	case len(result.Policies) == 0:
		for _, why := range result.LeftOut {
			s.printNote("%s", why)
		}
		return fmt.Errorf("%s: it has nothing to convert", documents[0].Source)
	case s.format == "json":
		return s.printList(result)
	}
	return s.printCommented(result)
}

func (s *session) printCommented(result migrate.Result) error {
	for _, line := range append([]string{migrationAdvice}, result.LeftOut...) {
		s.printLine("# %s", line)
	}
	for _, p := range result.Policies {
		encoded, err := encodeYAML(p.Object)
		if err != nil {
			return err
		}
		s.printLine("---")
		s.printLine("# Where it may differ from the %s:", migrate.Kind)
		for _, difference := range p.Differences {
			s.printLine("# - %s", difference)
		}
		if _, err := s.Out.Write(encoded); err != nil {
			return err
		}
	}
	return nil
}

// printList prints the policies as a List. JSON has no comments, so the advice goes to stderr.
func (s *session) printList(result migrate.Result) error {
	for _, line := range append([]string{migrationAdvice}, result.LeftOut...) {
		s.printNote("%s", line)
	}
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}}
	for _, p := range result.Policies {
		list.Items = append(list.Items, p.Unstructured)
		for _, difference := range p.Differences {
			s.printNote("%s %s/%s: %s", p.GetKind(), p.GetNamespace(), p.GetName(), difference)
		}
	}
	return printReport(s, list, nil)
}
