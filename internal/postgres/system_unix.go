//go:build unix

package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// accountFor chooses who runs a cluster. Under root that is the cluster's
// owner, or for a new one the system's postgres or nobody.
func accountFor(cluster string) (account, error) {
	if !isRoot() {
		return account{name: "this user"}, nil
	}
	var existing syscall.Stat_t
	if syscall.Stat(cluster, &existing) == nil {
		if existing.Uid == 0 {
			return account{}, fmt.Errorf("%[1]s belongs to root, whom Postgres refuses: run chown -R nobody %[1]s", cluster)
		}
		id := strconv.Itoa(int(existing.Uid))
		if owner, err := user.LookupId(id); err == nil {
			return accountOf(owner)
		}
		return account{name: "user " + id, uid: int(existing.Uid), gid: int(existing.Gid)}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if found, err := user.Lookup(name); err == nil {
			return accountOf(found)
		}
	}
	return account{}, errors.New("the private Postgres can't run as root, and there is no user postgres or nobody to run it as: " +
		"create one, run as another user, or give --database-url")
}

func accountOf(u *user.User) (account, error) {
	uid, uidErr := strconv.Atoi(u.Uid)
	gid, gidErr := strconv.Atoi(u.Gid)
	return account{name: u.Username, uid: uid, gid: gid}, errors.Join(uidErr, gidErr)
}

func (a account) processAttributes() *syscall.SysProcAttr {
	// In a process group of its own, Postgres doesn't see the terminal's
	// Ctrl-C, and stays up while the server finishes its requests.
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if isRoot() {
		attributes.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
	return attributes
}

// lockFile takes a lock that lasts until the file is closed or the process ends.
func lockFile(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrInUse
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
