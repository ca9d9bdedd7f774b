// With no validator, Swagger UI sends the schema's address nowhere.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, tryItOutEnabled: true });
