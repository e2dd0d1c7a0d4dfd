package atspi

import (
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// largeCache is how many items make a program's cache dearer to fetch than all the rest of a read, as LibreOffice's menus do.
	largeCache = 1000
	// cacheLife is how long such a one is used again, as not every change has an event.
	cacheLife = 2 * time.Second
)

// A shelf keeps a large cache between reads. An object that has since told of a change is taken out, and so is asked directly.
type shelf struct {
	items     map[dbus.ObjectPath]*cacheItem
	fetchedAt time.Time

	mu      sync.Mutex
	changed map[dbus.ObjectPath]bool
}

func (s *shelf) noteChange(path dbus.ObjectPath) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed != nil {
		s.changed[path] = true
	}
}

// take returns the items that still hold. If it says that they are fresh, they are empty, and are to be fetched.
func (s *shelf) take(afresh bool) (items map[dbus.ObjectPath]*cacheItem, fresh bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fresh = afresh || len(s.items) < largeCache || time.Since(s.fetchedAt) > cacheLife; fresh {
		s.items, s.fetchedAt = map[dbus.ObjectPath]*cacheItem{}, time.Now()
	}
	for path := range s.changed {
		delete(s.items, path)
	}
	s.changed = map[dbus.ObjectPath]bool{}
	return s.items, fresh
}
