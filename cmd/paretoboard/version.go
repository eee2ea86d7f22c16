package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// version is stamped on a release, by -ldflags "-X main.version=…".
var version string

// programVersion is the stamped version, or else the one that the go command derived from the checkout.
func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}

type versionCommand struct{}

func (versionCommand) Run(c *console) error {
	_, err := fmt.Fprintln(c.out, programVersion())
	return err
}
