package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
)

// app is the agent's `app` command. The host does the work, so a server does not die with the agent's shell.
func app(args []string) int {
	conn, err := net.Dial("unix", "@orchestrate-app")
	if err != nil {
		fmt.Fprintln(os.Stderr, "app: only available while the agent works")
		return 1
	}
	defer conn.Close()
	var reply struct {
		Output string
		Exit   int
		File   string
		Data   []byte
	}
	json.NewEncoder(conn).Encode(append([]string{}, args...))
	if err := json.NewDecoder(conn).Decode(&reply); err != nil {
		fmt.Fprintln(os.Stderr, "app: no answer from the host")
		return 1
	}
	if reply.File != "" {
		if err := os.WriteFile(reply.File, reply.Data, 0o644); err != nil {
			fmt.Fprintln(os.Stderr, "app:", err)
			return 1
		}
	}
	fmt.Print(reply.Output)
	return reply.Exit
}
