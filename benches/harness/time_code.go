// Times both functions on rows that are already in their own input types. The best round counts.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"time"
)

func best[Row, Answer any](rows []Row, decide func(Row) Answer) float64 {
	least, answers := math.Inf(1), make([]Answer, len(rows))
	for round := 0; round < 40; round++ {
		start := time.Now()
		for at, row := range rows {
			answers[at] = decide(row)
		}
		least = math.Min(least, float64(time.Since(start))/float64(len(rows)))
	}
	return least
}

func main() {
	var rows [][]float64
	if text, _ := os.ReadFile("rows.json"); json.Unmarshal(text, &rows) != nil {
		os.Exit(1)
	}
	features := make([]*Features, len(rows))
	for at, row := range rows {
		x := FromRow((*[FeatureCount]float64)(row))
		features[at] = &x
	}
	fmt.Println(best(features, decide), best(rows, score))
}
