package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/hailmux/hailmux/panes/client"
)

// Start an agent, send it a prompt and print its answer.
func Example() {
	ctx := context.Background()
	c, err := client.Connect(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	pane, err := c.Start(ctx, client.Spec{Agent: "codex"})
	if err != nil {
		log.Fatal(err)
	}
	id, err := c.Send(ctx, pane.ID, "Hello")
	if err != nil {
		log.Fatal(err)
	}
	turn, err := c.Result(ctx, pane.ID, id)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(turn.State, turn.Response)
	if err := c.ClosePane(ctx, pane.ID); err != nil {
		log.Fatal(err)
	}
	// Output: done echo: Hello
}

// Allow one command, and deny any other.
func ExampleClient_Subscribe() {
	ctx := context.Background()
	c, err := client.Connect(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	var pane client.Pane
	finished := errors.New("finished")
	err = c.Subscribe(ctx, func(event client.Event) (err error) {
		switch {
		case event.Type == "snapshot": // from here on nothing is missed
			pane, err = c.Start(ctx, client.Spec{Agent: "claude", Prompt: "[run true] [run rm -r build]"})
		case string(event.Pane) != pane.ID:
		case event.Type == "question.opened":
			answer := client.Answer{Pane: pane.ID, Question: event.Question.ID, Effect: client.Deny}
			if event.Question.Text == "true" {
				answer.Effect = client.Allow
			}
			fmt.Println(answer.Effect, event.Question.Text)
			err = c.Answer(ctx, answer)
		case event.Type == "turn.ended":
			fmt.Println(event.Outcome)
			err = finished
		}
		return err
	})
	if !errors.Is(err, finished) {
		log.Fatal(err)
	}
	// Output:
	// allow true
	// deny rm -r build
	// interrupted
}
