package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// contents go into the archive beside the server, so that an editor can be set up from it alone.
var contents = []string{"LICENSE", "README.md", "docs", "editors"}

// writeArchive adds the extension to name. All is in one folder, named as the archive is.
func writeArchive(name, server string, zipped bool) (file string, err error) {
	stage := filepath.Join(filepath.Dir(server), "stage")
	if err := gather(filepath.Join(stage, filepath.Base(name)), server); err != nil {
		return "", err
	}
	file, pack := name+".tar.gz", packTar
	if zipped {
		file, pack = name+".zip", packZip
	}
	out, err := os.Create(file)
	if err != nil {
		return "", err
	}
	return file, errors.Join(pack(out, os.DirFS(stage)), out.Close())
}

func gather(folder, server string) error {
	err := copyFile(filepath.Join(folder, filepath.Base(server)), server, 0o755)
	for _, root := range contents {
		err = errors.Join(err, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && strings.HasPrefix(entry.Name(), "test"):
				return filepath.SkipDir
			case entry.IsDir(), strings.HasSuffix(path, ".go"):
				return nil
			}
			return copyFile(filepath.Join(folder, path), path, 0o644)
		}))
	}
	return err
}

func copyFile(to, from string, mode fs.FileMode) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, mode))
}

func packTar(out io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(out io.Writer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}
