package lsp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// An incoming is a request or a notification of the client.
type incoming struct {
	*jsonrpc2.Request
	// ctx ends when the client cancels the request.
	ctx context.Context
}

// An inbox lets the connection go on reading while the server works or writes.
// So a cancellation overtakes the messages that wait.
type inbox struct {
	waiting chan incoming
	mutex   sync.Mutex
	// cancels has an entry for each request that is not answered yet.
	cancels map[jsonrpc2.ID]context.CancelFunc
}

func newInbox() *inbox {
	const mostWaiting = 1024
	return &inbox{waiting: make(chan incoming, mostWaiting), cancels: map[jsonrpc2.ID]context.CancelFunc{}}
}

func (in *inbox) Handle(ctx context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) {
	if r.Notif && r.Method == "$/cancelRequest" {
		var params struct{ ID *jsonrpc2.ID }
		if r.Params != nil && json.Unmarshal(*r.Params, &params) == nil && params.ID != nil {
			in.end(*params.ID)
		}
		return
	}
	message := incoming{r, ctx}
	if !r.Notif {
		in.mutex.Lock()
		message.ctx, in.cancels[r.ID] = context.WithCancel(ctx)
		in.mutex.Unlock()
	}
	select {
	case in.waiting <- message:
	case <-ctx.Done():
	}
}

// end cancels a request and forgets it. It does nothing if the request has ended already.
func (in *inbox) end(id jsonrpc2.ID) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if cancel := in.cancels[id]; cancel != nil {
		cancel()
		delete(in.cancels, id)
	}
}
