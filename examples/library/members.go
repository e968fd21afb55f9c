package main

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

type credentials struct {
	Email    string `json:"email" validate:"required,email"`
	Password string `json:"password" validate:"required,min=12,max=200"`
}

func hash(password, salt string) ([]byte, error) {
	const rounds = 600_000
	return pbkdf2.Key(sha256.New, password, []byte(salt), rounds, sha256.Size)
}

func (s *server) signUp(w http.ResponseWriter, r *http.Request) {
	var given credentials
	if !decode(w, r, &given) {
		return
	}
	salt := rand.Text()
	sum, err := hash(given.Password, salt)
	member := Member{Email: given.Email, Salt: salt, PasswordHash: sum}
	if !failed(w, err) && !failed(w, s.db.Create(&member).Error) {
		respond(w, http.StatusCreated, member)
	}
}

func (s *server) logIn(w http.ResponseWriter, r *http.Request) {
	var given credentials
	var member Member
	if !decode(w, r, &given) || failed(w, s.db.Where("email = ?", given.Email).Find(&member).Error) {
		return
	}
	if sum, err := hash(given.Password, member.Salt); err != nil || subtle.ConstantTimeCompare(sum, member.PasswordHash) != 1 {
		refuse(w, http.StatusUnauthorized, "wrong email or password")
		return
	}
	session := Session{Token: rand.Text(), MemberID: member.ID}
	if !failed(w, s.db.Create(&session).Error) {
		respond(w, http.StatusOK, session)
	}
}

type memberKey struct{}

func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		var session Session
		if s.db.Preload("Member").Take(&session, "token = ?", token).Error != nil {
			refuse(w, http.StatusUnauthorized, "log in first")
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), memberKey{}, session.Member)))
	})
}

func memberOf(r *http.Request) Member {
	member, _ := r.Context().Value(memberKey{}).(Member)
	return member
}

func (s *server) showMember(w http.ResponseWriter, r *http.Request) {
	respond(w, http.StatusOK, memberOf(r))
}
