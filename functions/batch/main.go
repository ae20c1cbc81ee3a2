// Command batch is the Lambda program that sends the rows of batches.
package main

import (
	"github.com/paraph/paraph/internal/program/backend"
	batchprogram "github.com/paraph/paraph/internal/program/batch"
)

func main() { backend.Run(batchprogram.New) }
