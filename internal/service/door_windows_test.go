package service

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/errand-gui/errand/internal/api"
)

// TestMain lets this program stand for errand: as the service, and as a host's MCP server that starts one.
func TestMain(m *testing.M) {
	switch home := os.Getenv("ERRAND_HOME"); os.Args[len(os.Args)-1] {
	case "service":
		_ = Serve(context.Background(), home, func(line string) { fmt.Println(line) }) // the line says what is wrong
	case "client":
		_, _ = fmt.Scanln() // until it is in the job
		_, err := api.CallLatest.Do(context.Background(), &api.Client{Home: home, Caller: api.Caller{Env: os.Environ()}}, api.Listing{})
		fmt.Println(err)
		_, _ = fmt.Scanln()
	default:
		os.Exit(m.Run())
	}
}

func TestTheServiceIsOnAPipeAndOutlivesItsCallersJob(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, err := os.MkdirTemp("", "home") // the test's own would fail it, as Wine cannot remove a tree
	must(err)
	defer os.RemoveAll(home)
	client := &api.Client{Home: home}
	job, err := windows.CreateJobObject(nil, nil)
	must(err)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	must(err)
	self, _ := os.Executable()
	caller := exec.Command(self, "client")
	caller.Env = append(os.Environ(), "ERRAND_HOME="+client.Home)
	in, _ := caller.StdinPipe()
	out, _ := caller.StdoutPipe()
	must(caller.Start())
	must(caller.Process.WithHandle(func(process uintptr) { must(windows.AssignProcessToJobObject(job, windows.Handle(process))) }))
	fmt.Fprintln(in)
	if said, _ := bufio.NewReader(out).ReadString('\n'); said != "<nil>\n" {
		t.Fatalf("the call gave %q", said)
	}
	before, err := api.CallHealth.Do(t.Context(), client, api.None{})
	must(err)
	must(windows.TerminateJobObject(job, 1))
	_ = caller.Wait() // the job has ended it

	after, err := api.CallHealth.Do(t.Context(), client, api.None{})
	address, _ := os.ReadFile(api.AddressFile(client.Home))
	if err != nil || after.PID != before.PID || !strings.HasPrefix(string(address), `\\.\pipe\`) {
		t.Errorf("the service at %s was %d, and is %d: %v", address, before.PID, after.PID, err)
	}
	_, err = api.CallStop.Do(t.Context(), client, api.None{})
	must(err)
}
