package webhook

import (
	"errors"
	"net/netip"
	"slices"
)

// The reasons why an address is refused.
var (
	errPrivate  = errors.New("the address is loopback or private: start the server with --webhook-allow-private if that is intended")
	errReserved = errors.New("the address is link-local or reserved, and no webhook may reach it: give the address of a host")
)

var (
	// reserved are the ranges that netip counts as global though no receiver is there, and the metadata services of
	// clouds that aren't link-local.
	reserved = prefixes("0.0.0.0/8", "240.0.0.0/4", "::/96", "100.100.100.200/32", "168.63.129.16/32", "fd00:ec2::/32")
	// internal are the ranges that netip doesn't count as private, though they aren't on the internet.
	internal = prefixes("100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "fec0::/10", "64:ff9b:1::/48", "2001::/32")
	// A gateway passes these on to the IPv4 address inside them.
	nat64, sixToFour = netip.MustParsePrefix("64:ff9b::/96"), netip.MustParsePrefix("2002::/16")
)

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

// CheckAddress says why a webhook may not connect to an address, or returns nil.
func CheckAddress(address netip.Addr, allowPrivate bool) error {
	address = address.Unmap().WithZone("")
	switch bytes := address.As16(); {
	case nat64.Contains(address):
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(address):
		address = netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	within := func(ranges []netip.Prefix) bool {
		return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(address) })
	}
	switch {
	case !address.IsLoopback() && (!address.IsGlobalUnicast() || within(reserved)):
		return errReserved
	case !allowPrivate && (address.IsLoopback() || address.IsPrivate() || within(internal)):
		return errPrivate
	default:
		return nil
	}
}
