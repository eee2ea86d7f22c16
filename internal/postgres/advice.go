package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// installAdvice says how to install a major version of Postgres, or any that is new enough, on the system that a GOOS
// and the text of /etc/os-release describe. A plain "postgresql" won't do: it is 14 on Ubuntu 22.04, and 13 on RHEL 9.
func installAdvice(goos, osRelease string, major int) string {
	release := map[string]string{}
	for line := range strings.Lines(osRelease) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		release[name] = strings.Trim(value, `"'`)
	}
	family := strings.Fields(release["ID"] + " " + release["ID_LIKE"])
	version, _, _ := strings.Cut(release["VERSION_ID"], ".")

	switch {
	case goos == "darwin":
		return fmt.Sprintf("brew install postgresql@%d", cmp.Or(major, newestDownload))
	case slices.Contains(family, "debian"), slices.Contains(family, "ubuntu"):
		// The script adds the PostgreSQL project's repository, which has every version.
		return "sudo apt install postgresql-common && sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh && " +
			fmt.Sprintf("sudo apt install postgresql-%d", cmp.Or(major, newestDownload))
	case slices.Contains(family, "rhel") && (version == "8" || version == "9") && major <= newestModule:
		return fmt.Sprintf("sudo dnf module install postgresql:%d/server", cmp.Or(major, newestModule))
	default:
		return "https://www.postgresql.org/download/ has the commands for each system and version"
	}
}

// newestModule is the newest version that both RHEL 8 and 9 offer as a module.
const newestModule = 16
