//go:build !unix

package storetest

import "os/exec"

func dropRoot(*exec.Cmd) error { return nil }
