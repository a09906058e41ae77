package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"reflect"
	"strconv"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream keeps the connection alive where the library's own would close it: after a message
// that is not JSON-RPC, and at the end of the input, while requests still wait for their answers.
type stream struct {
	jsonrpc2.ObjectStream
	reader *textproto.Reader
	// ended gets nil at the end of the input, or the reason why no more of it can be read.
	ended  chan error
	closed chan struct{}
}

func newStream(raw io.ReadWriteCloser) *stream {
	return &stream{
		ObjectStream: jsonrpc2.NewBufferedStream(raw, jsonrpc2.VSCodeObjectCodec{}),
		reader:       textproto.NewReader(bufio.NewReader(raw)), ended: make(chan error, 1), closed: make(chan struct{}),
	}
}

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.nextBody()
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			s.ended <- err
			<-s.closed
			return io.EOF
		}
		err = json.Unmarshal(body, message)
		if err == nil {
			return nil
		}
		reflect.ValueOf(message).Elem().SetZero()
		failure := jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: err.Error()}
		_ = s.WriteObject(object{"jsonrpc": "2.0", "id": nil, "error": failure}) // the message's ID cannot be known
	}
}

func (s *stream) nextBody() ([]byte, error) {
	header, err := s.reader.ReadMIMEHeader()
	if err != nil {
		return nil, fmt.Errorf("the input is not the Language Server Protocol: %w", err)
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return nil, errors.New("the input is not the Language Server Protocol: a message has no valid Content-Length")
	}
	return io.ReadAll(io.LimitReader(s.reader.R, int64(length)))
}

func (s *stream) Close() error {
	close(s.closed)
	return s.ObjectStream.Close()
}
