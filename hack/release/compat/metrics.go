package compat

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"

	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

var metricConstructor = regexp.MustCompile(`^New(Counter|Gauge|Histogram|Summary)(?:Vec|Func)?$`)

// metrics lists the metrics that the source declares, with their types and labels. It reads the source because a running
// operator shows a metric with labels only once it has a value. Names and labels must be literals in the constructor's call.
func metrics(_ context.Context, dir string) ([]string, error) {
	var found []string
	for _, folder := range []string{"controllers", "internal"} {
		files, err := tree.Read(filepath.Join(dir, folder))
		if err != nil {
			return nil, err
		}
		for name, content := range files {
			if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			for node := range ast.Preorder(file) {
				if call, isCall := node.(*ast.CallExpr); isCall {
					found = append(found, describeMetric(call)...)
				}
			}
		}
	}
	return found, nil
}

func describeMetric(call *ast.CallExpr) []string {
	function, isSelector := call.Fun.(*ast.SelectorExpr)
	if !isSelector || len(call.Args) == 0 {
		return nil
	}
	match, name := metricConstructor.FindStringSubmatch(function.Sel.Name), ""
	for _, element := range elements(call.Args[0]) {
		if field, isField := element.(*ast.KeyValueExpr); isField && types.ExprString(field.Key) == "Name" {
			name = types.ExprString(field.Value)
		}
	}
	if match == nil || name == "" {
		return nil
	}
	lines := []string{fmt.Sprintf("the %s %s", strings.ToLower(match[1]), name)}
	if len(call.Args) > 1 {
		for _, label := range elements(call.Args[1]) {
			lines = append(lines, fmt.Sprintf("the label %s of %s", types.ExprString(label), name))
		}
	}
	return lines
}

func elements(expression ast.Expr) []ast.Expr {
	if literal, isLiteral := expression.(*ast.CompositeLit); isLiteral {
		return literal.Elts
	}
	return nil
}
