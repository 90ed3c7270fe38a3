package scenarios_test

import (
	"context"
	"fmt"
	"log"

	"graftsim/scenarios"
)

// Load a file or an example, run it, and read the metrics.
func Example_run() {
	scenario, err := scenarios.Load("strategies", scenarios.Changes{
		Set:   []string{"grouping.strategy=broadcast", "replications=1", "duration=1s"},
		Sweep: []string{"game.players=10,20"},
	})
	if err != nil {
		log.Fatal(err)
	}
	result, err := scenario.Run(context.Background(), scenarios.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range result.Runs {
		players, _ := run.Parameters.Get("game.players")
		received, _ := run.Metrics.Get("delivery.received")
		fmt.Println(players, "players received", received, "updates")
	}
	// Output:
	// 10 players received 1000 updates
	// 20 players received 4000 updates
}
