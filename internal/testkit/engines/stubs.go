package engines

import (
	"encoding/json"
	"net"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	testinterface "github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"
)

// stubServers are providers that run inside the test. The engine attaches to them as it would to
// providers under a debugger, which saves a process for every schema and every configuration.
type stubServers map[string]stubServer // by address

type stubServer struct {
	*grpc.Server
	addr     net.Addr
	provider *stub
}

func startStubs(t testing.TB, addresses []string, u *usage) stubServers {
	t.Helper()
	servers := stubServers{}
	for _, address := range addresses {
		provider := &stub{schema: u.providerSchema(path.Base(address))}
		server, addr := startServer(t, address, provider)
		servers[address] = stubServer{server, addr, provider}
	}
	return servers
}

func startServer(t testing.TB, address string, provider tfprotov6.ProviderServer) (*grpc.Server, net.Addr) {
	t.Helper()
	plugin := tf6server.GRPCProviderPlugin{
		Name:         address,
		GRPCProvider: func() tfprotov6.ProviderServer { return provider },
		// Without a sink, every request is traced to standard error.
		Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(&testinterface.RuntimeT{})},
	}
	server := grpc.NewServer()
	if err := plugin.GRPCServer(nil, server); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }() // a failure shows in the engine's verdict
	return server, listener.Addr()
}

func (servers stubServers) stop() {
	for _, server := range servers {
		server.Stop()
	}
}

// settings returns, in order, each provider's address with each set of arguments that it was given.
func (servers stubServers) settings() []string {
	var all []string
	for address, server := range servers {
		server.provider.mu.Lock()
		for _, arguments := range server.provider.settings {
			all = append(all, address+" "+arguments)
		}
		server.provider.mu.Unlock()
	}
	slices.Sort(all)
	return all
}

// reattachment returns the value of TF_REATTACH_PROVIDERS that leads an engine to the servers.
func (servers stubServers) reattachment(t testing.TB) string {
	t.Helper()
	type endpoint struct{ Network, String string }
	type process struct {
		Protocol        string
		ProtocolVersion int
		Pid             int
		Test            bool // the engine must not end the process
		Addr            endpoint
	}
	processes := map[string]process{}
	for address, server := range servers {
		processes[address] = process{"grpc", 6, os.Getpid(), true, endpoint{server.addr.Network(), server.addr.String()}}
	}
	value, err := json.Marshal(processes)
	if err != nil {
		t.Fatal(err)
	}
	return string(value)
}
