package parallel_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"paretoboard/internal/parallel"
)

var errBroken = errors.New("broken")

func TestTheProducersErrorComesAfterItsItems(t *testing.T) {
	var got []int
	err := parallel.Pipe(func(send func(int) error) error {
		return errors.Join(send(1), send(2), send(3), errBroken)
	}, func(n int) error {
		got = append(got, n)
		return nil
	})
	if !errors.Is(err, errBroken) || !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("consumed %v, then got %v", got, err)
	}
}

func TestTheConsumersErrorEndsTheProducer(t *testing.T) {
	sent, ended := 0, false
	err := parallel.Pipe(func(send func(int) error) error {
		for send(sent) == nil {
			sent++
		}
		ended = true
		return nil
	}, func(int) error { return errBroken })
	if !errors.Is(err, errBroken) || !ended || sent > 2 {
		t.Errorf("got %v after %d items, and the producer has ended: %v", err, sent, ended)
	}
}

func TestThePanicOfAProducerReachesTheCaller(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "out of order") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_ = parallel.Pipe(func(func(int) error) error { panic("out of order") }, func(int) error { return nil })
}
