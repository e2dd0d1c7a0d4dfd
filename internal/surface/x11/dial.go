package x11

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// A link is a connection that signs in with the caller's cookie. The library
// would take the one in this process's environment, which is another caller's.
type link struct {
	net.Conn
	screen   int
	greeting []byte
}

// Write sends the link's greeting in place of the first message.
func (l *link) Write(data []byte) (int, error) {
	if greeting := l.greeting; greeting != nil {
		l.greeting = nil
		_, err := l.Conn.Write(greeting)
		return len(data), err
	}
	return l.Conn.Write(data)
}

var (
	displayName = regexp.MustCompile(`^(.*):(\d+)(?:\.(\d+))?$`)
	noDeadline  time.Time
)

const dialTime = 5 * time.Second

func dial(getenv func(string) string) (*link, error) {
	parts := displayName.FindStringSubmatch(getenv("DISPLAY"))
	if parts == nil {
		return nil, fmt.Errorf("expected a name such as :0")
	}
	host, number := parts[1], parts[2]
	if host != "" && host != "unix" {
		return nil, fmt.Errorf("it is reached over a network, and errand can tell whose a window is only on a local display")
	}
	conn, err := net.DialTimeout("unix", "/tmp/.X11-unix/X"+number, dialTime)
	if err != nil {
		if conn, _ = net.DialTimeout("unix", "@/tmp/.X11-unix/X"+number, dialTime); conn == nil {
			return nil, err
		}
	}
	l := &link{Conn: conn}
	l.screen, _ = strconv.Atoi(parts[3])
	authority, _ := os.ReadFile(cmp.Or(getenv("XAUTHORITY"), filepath.Join(getenv("HOME"), ".Xauthority"))) // many servers need none
	hostname, _ := os.Hostname()
	l.greeting = greeting(cookieIn(authority, hostname, number))
	return l, conn.SetDeadline(time.Now().Add(dialTime))
}

const cookieKind = "MIT-MAGIC-COOKIE-1"

// cookieIn finds a local display's cookie in an authority file.
func cookieIn(file []byte, hostname, number string) []byte {
	const local, wild = 256, 65535
	for len(file) >= 2 {
		family := binary.BigEndian.Uint16(file)
		file = file[2:]
		var fields [4]string // address, display, kind, cookie
		for i := range fields {
			if len(file) < 2 || len(file) < 2+int(binary.BigEndian.Uint16(file)) {
				return nil
			}
			end := 2 + int(binary.BigEndian.Uint16(file))
			fields[i], file = string(file[2:end]), file[end:]
		}
		if (family == wild || (family == local && fields[0] == hostname)) && (fields[1] == "" || fields[1] == number) && fields[2] == cookieKind {
			return []byte(fields[3])
		}
	}
	return nil
}

// greeting opens version 11.0 of the protocol, low byte first.
func greeting(cookie []byte) []byte {
	kind := []byte(cookieKind)
	if cookie == nil {
		kind = nil
	}
	data := []byte{'l', 0, 11, 0, 0, 0, byte(len(kind)), 0, byte(len(cookie)), byte(len(cookie) >> 8), 0, 0}
	for _, part := range [][]byte{kind, cookie} {
		data = append(append(data, part...), make([]byte, -len(part)&3)...)
	}
	return data
}
