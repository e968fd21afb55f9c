package dossier_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/faultline/faultline/internal/testenv"
)

func TestShopAnswersEveryDossier(t *testing.T) {
	python, root := testenv.Tool(t, "python", "python"), filepath.Join(testenv.Root(), "examples", "shop")
	callEveryRoute(t, root, 13, func(t *testing.T, port int, data string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), python, "-B", "-m", "uvicorn", "shop.main:app", "--host", "127.0.0.1", "--port", strconv.Itoa(port))
		cmd.Dir = root
		cmd.Env = append(cmd.Environ(), "SHOP_DATABASE_URL=sqlite:///"+filepath.Join(data, "shop.db"))
		return cmd
	})
}
