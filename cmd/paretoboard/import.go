package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

type importCommand struct {
	InferenceX importInferenceXCommand `cmd:"" name:"inferencex" help:"Copy the public history of an InferenceX deployment."`
}

type importInferenceXCommand struct {
	From   string   `required:"" placeholder:"URL" help:"The deployment's address. It gets no token."`
	Model  []string `env:"PARETOBOARD_IMPORT_MODEL" placeholder:"NAME" help:"Only this model's results, by a display name such as DeepSeek-R1-0528."`
	DryRun bool     `help:"Fetch and check everything, but store nothing."`
	remote
}

// Help adds to the command's --help.
func (*importInferenceXCommand) Help() string {
	return "Copies every run's results, the evals and the job counts, an upload for each reply. Running it again adds only what is new, " +
		"so that is also how to resume it. It sets off no webhooks."
}

func (i *importInferenceXCommand) Run(ctx context.Context, c *console) error {
	api, err := i.connect(c)
	if err != nil {
		return err
	}
	source, err := i.connectSource(c)
	if err != nil {
		return err
	}
	parts, unnamed, err := source.parts(ctx, i.Model)
	if err != nil {
		return err
	}

	var total model.Receipt
	var refused []string
	for n, part := range parts {
		step := fmt.Sprintf("[%d/%d] %s", n+1, len(parts), part.name)
		receipt, err := i.copyPart(ctx, c, source, api, part, step)
		c.status("")
		if refusal, ok := errors.AsType[*client.RefusedError](err); ok && exitCode(err) != exitBadToken {
			c.notef("%s: not copied: %s", step, refusal.Detail)
			refused = append(refused, part.name)
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w\nWhat was copied stays, and the same command goes on from there", part.name, err)
		}
		printPart(c, step, receipt)
		total.Added, total.Unchanged, total.Skipped = total.Added+receipt.Added, total.Unchanged+receipt.Unchanged, total.Skipped+receipt.Skipped
	}
	if i.DryRun {
		c.printf("Dry run, nothing stored: %s.", rowCounts(&total, "to add"))
	} else {
		c.printf("Imported: %s.", rowCounts(&total, "added"))
	}

	if unnamed = slices.DeleteFunc(unnamed, func(key string) bool { return source.seen[key] }); len(unnamed) > 0 {
		c.notef("No results came for %s: give the display name of each with --model.", strings.Join(unnamed, ", "))
		refused = append(refused, unnamed...)
	}
	if len(refused) > 0 {
		return model.Errorf(model.Invalid, "all was copied but %s", number.AtMost(refused, 6))
	}
	return nil
}

// copyPart fetches one reply and uploads it.
func (i *importInferenceXCommand) copyPart(
	ctx context.Context, c *console, source *inferenceXSource, api *client.Client, part importPart, step string,
) (*model.Receipt, error) {
	c.status(step + ": fetching…")
	body, rows, err := source.fetch(ctx, part)
	if err != nil || rows == 0 {
		return &model.Receipt{}, err
	}
	// One row that can't be read is no reason to lose the years around it.
	query := url.Values{"filename": {"InferenceX " + part.name}, "skip_invalid": {"true"}, "notify": {"false"}}
	if i.DryRun {
		query.Set("dry_run", "true")
	}
	receipt, _, err := postResults(ctx, api, query, client.Bytes(body), func(line string) { c.status(step + ": " + line) })
	return receipt, err
}

func printPart(c *console, step string, receipt *model.Receipt) {
	const problemsShown = 3
	if receipt.Added > 0 && !receipt.DryRun {
		step += ", upload " + receipt.Upload
	}
	c.notef("%s: %s", step, rowCounts(receipt, "new"))
	for _, problem := range receipt.Problems[:min(len(receipt.Problems), problemsShown)] {
		c.notef("  Skipped: %s", problem)
	}
	if receipt.Added > 0 {
		for _, warning := range receipt.Warnings {
			c.notef("  Warning: %s", warning.Message)
		}
	}
}

func rowCounts(receipt *model.Receipt, added string) string {
	text := number.Count(receipt.Added, "row") + " " + added + ", " + number.Fixed(float64(receipt.Unchanged), 0) + " unchanged"
	if receipt.Skipped > 0 {
		text += ", " + number.Count(receipt.Skipped, "invalid row") + " skipped"
	}
	return text
}
