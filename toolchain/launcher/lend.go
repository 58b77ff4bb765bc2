package launcher

import (
	"os"
	"path/filepath"
)

// A compile that holds a slot of a CPU budget finds the budget's named pipes in the folder that SlotsVariable names.
const (
	SlotsVariable = "ROCMSTACK_LAUNCHER_SLOTS"
	AskPipe       = "ask"
	CPUPipe       = "cpu"
)

// lendCPU lets other work have this compile's CPU until reclaim returns.
func lendCPU() (reclaim func()) {
	dir := os.Getenv(SlotsVariable)
	ask := func(sign string) bool {
		return dir != "" && os.WriteFile(filepath.Join(dir, AskPipe), []byte(sign+CPUPipe+"\n"), 0o600) == nil
	}
	if !ask("-") {
		return func() {}
	}
	return func() {
		// A failure only lets the compile go on early.
		if answers, err := os.Open(filepath.Join(dir, CPUPipe)); err == nil {
			defer answers.Close()
			if ask("+") {
				_, _ = answers.Read(make([]byte, 1))
			}
		}
	}
}
