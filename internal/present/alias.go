package present

import (
	"fmt"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// AliasPreview says what an alias would move. Any further sentences are warnings.
func AliasPreview(p model.AliasPreview) []string {
	moved := fmt.Sprintf("%s of %s", number.Count(p.Results, "result"), number.Count(len(p.Moves), "series"))
	if p.Evals > 0 {
		moved += " and " + number.Count(p.Evals, "eval")
	}
	sentences := []string{fmt.Sprintf("This moves %s from %s to %s.", moved, p.Alias, p.Key)}
	if p.Results+p.Evals == 0 {
		sentences[0] = fmt.Sprintf("Nothing stored moves. Later uploads of %s go to %s.", p.Alias, p.Key)
	}
	if count := p.Narrowing(); count > 0 {
		sentences = append(sentences, fmt.Sprintf("It narrows %s: the runs of both names become one history, in which a later run "+
			"can replace a wider curve.", number.Count(count, "curve")))
	}
	if p.NewKey {
		sentences = append(sentences, fmt.Sprintf("The %s %s is new here: check its spelling.", p.Kind, p.Key))
	}
	return sentences
}
