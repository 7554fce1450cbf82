// Command app stands in for a user's application in the demo.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	build, _ := os.ReadFile("/build")
	fmt.Println(string(build))
	if broken := os.Getenv("BROKEN_ON"); broken == "*" || broken != "" && broken == os.Getenv("NODE") || string(build) == "bad" {
		fmt.Println("FATAL: cannot run here")
		os.Exit(1)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	<-ctx.Done()
}
