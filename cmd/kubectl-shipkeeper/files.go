package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
)

// fileFlags holds the flags of a command that reads manifests.
type fileFlags struct {
	paths     []string
	recursive bool
}

func (f *fileFlags) bind(command *cobra.Command) {
	command.Flags().StringArrayVarP(&f.paths, "filename", "f", nil, "A YAML or JSON file, a folder of them, or - for standard input. May be repeated")
	command.Flags().BoolVarP(&f.recursive, "recursive", "R", false, "Read a folder's subfolders too")
	cobra.CheckErr(command.MarkFlagFilename("filename", "yaml", "yml", "json"))
}

// readDocuments returns the wanted documents, and prints a note for each other one. It fails if there is no wanted document.
func (s *session) readDocuments(input fileFlags, noun string, wanted func(manifest.Document) bool) ([]manifest.Document, error) {
	if len(input.paths) == 0 {
		return nil, errors.New("name a file with -f, or standard input with -f -")
	}
	documents, err := manifest.Read(input.paths, input.recursive, s.In)
	if err != nil {
		return nil, err
	}
	var kept []manifest.Document
	for _, d := range documents {
		if wanted(d) {
			kept = append(kept, d)
		} else {
			s.printNote("%s: skipped %s %q, which is not a %s.", d.Source, d.GetKind(), d.GetName(), noun)
		}
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("the input holds no %s", noun)
	}
	return kept, nil
}
