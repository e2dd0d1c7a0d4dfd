package cdp

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

// Pipe is the transport to a browser started with --remote-debugging-pipe.
func Pipe(replies io.ReadCloser, commands io.WriteCloser) Transport {
	return &pipe{replies: replies, commands: commands, reader: bufio.NewReaderSize(replies, 64<<10)}
}

type pipe struct {
	replies  io.Closer
	commands io.WriteCloser
	reader   *bufio.Reader
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	_, err := p.commands.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.commands.Close(), p.replies.Close()) }

// Dial is the transport to a running browser, at a ws:// address.
func Dial(ctx context.Context, address string) (Transport, error) {
	conn, _, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	return socket{conn}, nil
}

type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
