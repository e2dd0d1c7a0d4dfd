package choice

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Staged returns a Chooser that takes questions of any length, although chooser
// takes only limit options in one, besides "none". A long question is asked in
// groups, and the best of every group meet in a final, so that no option goes
// unseen. Groups shrink when the model finds a request too large.
func Staged(chooser Chooser, limit int) Chooser {
	return staged{chooser, max(limit, smallestGroup)}
}

const (
	// finalists is how many options of a group go on: enough for a close
	// rival to be there when the margin is judged.
	finalists     = 3
	smallestGroup = 2 * finalists
)

type staged struct {
	chooser Chooser
	limit   int
}

func (s staged) Ask(ctx context.Context, request Request) (Reply, error) {
	var reply Reply
	if err := request.Check(); err != nil {
		return reply, err
	}
	longest := 0
	for _, q := range request.Questions {
		longest = max(longest, len(q.Options))
	}
	for s.limit = min(s.limit, longest); ; s.limit = max(s.limit/2, smallestGroup) {
		err := s.run(ctx, request, &reply)
		if !errors.Is(err, ErrTooLarge) || s.limit <= smallestGroup {
			return reply, err
		}
	}
}

func (s staged) run(ctx context.Context, request Request, reply *Reply) error {
	claims := map[string]Claim{}
	final := Request{State: request.State}
	dropped := map[string][]Option{}
	for _, q := range request.Questions {
		short, out, err := s.narrow(ctx, request.State, q, reply)
		switch {
		case errors.Is(err, ErrInvalidAnswer):
			// This may be a question whose answer is never used.
			claims[q.ID] = Claim{Flaw: "while narrowing its options, " + err.Error()}
		case err != nil:
			return err
		default:
			final.Questions = append(final.Questions, short)
			dropped[q.ID] = out
		}
	}
	if len(final.Questions) > 0 {
		last, err := s.ask(ctx, final, reply)
		if err != nil {
			return err
		}
		for _, q := range final.Questions {
			if claim, ok := last.Claims[q.ID]; ok {
				claims[q.ID] = widen(claim, last, q, dropped[q.ID])
			}
		}
	}
	reply.Claims = claims
	return nil
}

// widen restates the final's answer over the options that were dropped too.
// It is judged first as it was asked, or a dropped option could be named.
func widen(claim Claim, last Reply, q Question, dropped []Option) Claim {
	if len(dropped) == 0 {
		return claim
	}
	if _, err := last.Answer(q); err != nil {
		return Claim{Flaw: "in the final, " + err.Error()}
	}
	for _, option := range dropped {
		claim.Probabilities[option.ID] = 0
	}
	return claim
}

// narrow shortens q to the limit, keeping the order of its options.
func (s staged) narrow(ctx context.Context, state any, q Question, reply *Reply) (short Question, dropped []Option, err error) {
	for len(q.Options) > s.limit {
		groups := (len(q.Options) + s.limit - 1) / s.limit
		var kept []Option
		for options := range slices.Chunk(q.Options, (len(q.Options)+groups-1)/groups) {
			if len(options) <= finalists {
				kept = append(kept, options...)
				continue
			}
			group := q
			group.Options = options
			heat, err := s.ask(ctx, Request{State: state, Questions: []Question{group}}, reply)
			if err != nil {
				return q, nil, err
			}
			answer, err := heat.Answer(group)
			if err != nil {
				return q, nil, err
			}
			best := ranked(answer.Probabilities[:len(options)])[:finalists]
			for i, option := range options {
				if slices.Contains(best, i) {
					kept = append(kept, option)
				} else {
					dropped = append(dropped, option)
				}
			}
		}
		q.Options = kept
	}
	return q, dropped, nil
}

func (s staged) ask(ctx context.Context, request Request, total *Reply) (Reply, error) {
	reply, err := s.chooser.Ask(ctx, request)
	total.By = reply.By
	total.Sent = append(total.Sent, reply.Sent...)
	total.Calls = append(total.Calls, reply.Calls...)
	return reply, err
}

// ranked returns the indexes of probabilities, likeliest first.
func ranked(probabilities []float64) []int {
	order := make([]int, len(probabilities))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(probabilities[b], probabilities[a]) })
	return order
}
