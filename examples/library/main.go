// Library keeps its members' shelves of books.
package main

import (
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"gorm.io/gorm"
)

type server struct{ db *gorm.DB }

func (s *server) routes() http.Handler {
	r := chi.NewRouter()
	r.Use(middleware.Recoverer)
	r.Route("/api", func(r chi.Router) {
		r.Post("/signup", s.signUp)
		r.Post("/login", s.logIn)
		r.Group(func(r chi.Router) {
			r.Use(s.authenticate)
			r.Get("/me", s.showMember)
			r.Route("/shelves", s.shelfRoutes)
			r.Route("/books", s.bookRoutes)
		})
	})
	return r
}

func main() {
	address := flag.String("address", "127.0.0.1:8080", "where to listen")
	file := flag.String("database", "library.db", "the SQLite file")
	flag.Parse()

	db, err := openDatabase(*file)
	if err != nil {
		log.Fatal(err)
	}
	s := &server{db: db}
	web := &http.Server{Addr: *address, Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(web.ListenAndServe())
}
