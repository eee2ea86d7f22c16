package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"paretoboard/internal/model"
	"paretoboard/internal/recipe"
)

var (
	fencedCode   = regexp.MustCompile("(?s)```.*?```")
	shellBlock   = regexp.MustCompile("(?s)```sh\n(.*?)```")
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\w -]`)
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

// readManual returns the text of the README and of each page of docs, by path.
func readManual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Clean(path)] = string(text)
	}
	return pages
}

// anchors returns the ids that GitHub gives a page's headings.
func anchors(page string) (ids []string) {
	for _, match := range heading.FindAllStringSubmatch(fencedCode.ReplaceAllString(page, ""), -1) {
		ids = append(ids, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return ids
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := readManual(t)
	for path, page := range pages {
		for _, link := range relativeLink.FindAllStringSubmatch(fencedCode.ReplaceAllString(page, ""), -1) {
			target, anchor := path, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

func TestTheManualsCommandsParse(t *testing.T) {
	parser, parsed := newParser(t.Context(), newConsole(nil, io.Discard, io.Discard)), 0
	for path, page := range readManual(t) {
		for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
			for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
				if !strings.HasPrefix(line, "paretoboard ") {
					continue
				}
				words := recipe.Words(model.Recipe{Flags: line})
				if _, err := parser.Parse(words[1:]); err != nil {
					t.Errorf("%s: %s%v", path, line, err)
				}
				parsed++
			}
		}
	}
	if parsed == 0 {
		t.Error("the manual has no commands")
	}
}

func TestTheManualListsEveryCommand(t *testing.T) {
	page := readManual(t)[filepath.Clean("../../docs/commands.md")]
	for _, leaf := range newParser(t.Context(), newConsole(nil, io.Discard, io.Discard)).Model.Leaves(true) {
		name := leaf.Name
		if leaf.Parent.Type == kong.CommandNode {
			name = leaf.Parent.Name + " " + name
		}
		if !strings.Contains(page, "`"+name) {
			t.Errorf("docs/commands.md lacks %q", name)
		}
	}
}
