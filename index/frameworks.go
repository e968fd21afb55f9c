package index

import (
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/framework/chi"
	"github.com/faultline/faultline/index/internal/framework/classvalidator"
	"github.com/faultline/faultline/index/internal/framework/django"
	"github.com/faultline/faultline/index/internal/framework/djangoorm"
	"github.com/faultline/faultline/index/internal/framework/drf"
	"github.com/faultline/faultline/index/internal/framework/drizzle"
	"github.com/faultline/faultline/index/internal/framework/echo"
	"github.com/faultline/faultline/index/internal/framework/entries"
	"github.com/faultline/faultline/index/internal/framework/express"
	"github.com/faultline/faultline/index/internal/framework/fastapi"
	"github.com/faultline/faultline/index/internal/framework/fastify"
	"github.com/faultline/faultline/index/internal/framework/flask"
	"github.com/faultline/faultline/index/internal/framework/gin"
	"github.com/faultline/faultline/index/internal/framework/gorm"
	"github.com/faultline/faultline/index/internal/framework/gotest"
	"github.com/faultline/faultline/index/internal/framework/hono"
	"github.com/faultline/faultline/index/internal/framework/jest"
	"github.com/faultline/faultline/index/internal/framework/mock"
	"github.com/faultline/faultline/index/internal/framework/nest"
	"github.com/faultline/faultline/index/internal/framework/nethttp"
	"github.com/faultline/faultline/index/internal/framework/next"
	"github.com/faultline/faultline/index/internal/framework/prisma"
	"github.com/faultline/faultline/index/internal/framework/pydantic"
	"github.com/faultline/faultline/index/internal/framework/pytest"
	"github.com/faultline/faultline/index/internal/framework/sql"
	"github.com/faultline/faultline/index/internal/framework/sqlalchemy"
	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/framework/typeorm"
	"github.com/faultline/faultline/index/internal/framework/zod"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/lang/typescript"
)

// The frameworks of each language, whose rules are tried in order. A new one is a line here.
var (
	pythonFrameworks = []framework.Rules{
		fastapi.Rules,
		flask.Rules,
		django.Rules,
		drf.Rules,
		pydantic.Rules,
		sqlalchemy.Rules,
		djangoorm.Rules,
		pytest.Rules,
		mock.Rules,
		entries.Python,
		sql.Rules,
		{Inspect: python.Inspect},
	}
	typescriptFrameworks = []framework.Rules{
		express.Rules,
		hono.Rules,
		fastify.Rules,
		nest.Rules,
		next.Rules,
		zod.Rules,
		classvalidator.Rules,
		prisma.Rules,
		typeorm.Rules,
		drizzle.Rules,
		jest.Rules,
		entries.Node,
		sql.Rules,
		{Replay: typescript.Replay, Inspect: typescript.Inspect},
	}
	goFrameworks = []framework.Rules{
		nethttp.Rules,
		gin.Rules,
		echo.Rules,
		chi.Rules,
		structtags.Rules,
		gorm.Rules,
		gotest.Rules,
		entries.Go,
		sql.Rules,
		{Replay: golang.Replay, Inspect: golang.Inspect},
	}
)
